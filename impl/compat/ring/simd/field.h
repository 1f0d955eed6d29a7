#include "abebench/ring/simd/field.h"
