#include "abebench/ring/simd/word_field.h"
