#include "abebench/ring/simd/complex_field.h"
