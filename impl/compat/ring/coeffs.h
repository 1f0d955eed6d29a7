#include "abebench/ring/coeffs.h"
