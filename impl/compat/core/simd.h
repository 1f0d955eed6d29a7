#include "abebench/core/simd.h"
