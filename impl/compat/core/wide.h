#include "abebench/core/wide.h"
