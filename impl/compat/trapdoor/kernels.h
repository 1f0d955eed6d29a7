#include "abebench/rows/cpu/kernels.h"
