#include "abebench/pairing/ate.h"
