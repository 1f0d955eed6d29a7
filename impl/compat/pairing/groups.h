#include "abebench/pairing/groups.h"
