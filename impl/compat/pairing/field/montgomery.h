#include "abebench/pairing/field/montgomery.h"
