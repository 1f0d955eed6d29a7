#include "abebench/ring/ring.h"
