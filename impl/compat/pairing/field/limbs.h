#include "abebench/pairing/field/limbs.h"
