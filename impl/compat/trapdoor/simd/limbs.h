#include "abebench/rows/cpu/simd/limbs.h"
