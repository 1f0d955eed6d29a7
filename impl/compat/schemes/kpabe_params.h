#include "abebench/schemes/kpabe_params.h"
