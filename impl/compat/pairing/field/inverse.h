#include "abebench/pairing/field/inverse.h"
