#include "abebench/sampling/kernels.h"
