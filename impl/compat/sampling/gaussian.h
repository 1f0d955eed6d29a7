#include "abebench/sampling/gaussian.h"
