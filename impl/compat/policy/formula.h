#include "abebench/policy/formula.h"
