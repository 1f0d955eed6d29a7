#include "abebench/pairing/multiply.h"
