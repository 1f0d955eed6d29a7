#include "abebench/pairing/laws.h"
