#include "abebench/pairing/packing.h"
