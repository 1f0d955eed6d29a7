#include "abebench/pairing/field/fp2.h"
