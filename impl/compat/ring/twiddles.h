#include "abebench/ring/twiddles.h"
