#include "abebench/core/rounding.h"
