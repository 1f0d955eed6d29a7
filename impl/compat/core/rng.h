#include "abebench/core/rng.h"
