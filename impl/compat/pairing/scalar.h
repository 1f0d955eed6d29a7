#include "abebench/pairing/scalar.h"
