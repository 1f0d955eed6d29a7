#include "abebench/pairing/split.h"
