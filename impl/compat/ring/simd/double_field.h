#include "abebench/ring/simd/double_field.h"
