#include "abebench/sampling/uniform.h"
