#include "abebench/trapdoor/params.h"
