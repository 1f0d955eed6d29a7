#include "abebench/rows/cuda/device.h"
