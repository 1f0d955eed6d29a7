#include "abebench/pairing/field/fp12.h"
