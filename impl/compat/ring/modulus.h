#include "abebench/ring/modulus.h"
