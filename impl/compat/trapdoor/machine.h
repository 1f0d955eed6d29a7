#include "abebench/rows/machine.h"
