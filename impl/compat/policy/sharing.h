#include "abebench/policy/sharing.h"
