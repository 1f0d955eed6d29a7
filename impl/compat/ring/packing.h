#include "abebench/ring/packing.h"
