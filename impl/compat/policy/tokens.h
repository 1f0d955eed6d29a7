#include "abebench/policy/tokens.h"
