#include "abebench/pairing/field/fp6.h"
