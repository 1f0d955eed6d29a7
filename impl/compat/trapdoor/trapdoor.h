#include "abebench/trapdoor/trapdoor.h"
