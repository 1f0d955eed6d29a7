#include "abebench/ring/simd/transform.h"
