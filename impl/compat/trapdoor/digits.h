#include "abebench/rows/digits.h"
