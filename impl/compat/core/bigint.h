#include "abebench/core/bigint.h"
