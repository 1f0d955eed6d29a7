#include "abebench/core/bytes.h"
