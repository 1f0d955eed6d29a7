#include "abebench/ring/kernels.h"
