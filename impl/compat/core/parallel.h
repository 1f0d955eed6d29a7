#include "abebench/core/parallel.h"
