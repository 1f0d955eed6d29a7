#include "abebench/schemes/pre_params.h"
