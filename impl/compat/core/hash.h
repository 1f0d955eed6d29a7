#include "abebench/core/hash.h"
