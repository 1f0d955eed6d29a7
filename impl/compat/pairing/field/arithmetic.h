#include "abebench/pairing/field/arithmetic.h"
