#include "abebench/rows/cpu/machine.h"
