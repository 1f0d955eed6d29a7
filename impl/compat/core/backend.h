#include "abebench/core/backend.h"
