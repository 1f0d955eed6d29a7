#include "abebench/core/error.h"
