#include "abebench/policy/attributes.h"
