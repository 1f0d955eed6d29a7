#include "abebench/pairing/field/cyclotomic.h"
