#include "abebench/schemes/cpabe.h"
