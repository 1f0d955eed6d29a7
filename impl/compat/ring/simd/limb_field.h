#include "abebench/ring/simd/limb_field.h"
