#include "abebench/pairing/field/fp.h"
