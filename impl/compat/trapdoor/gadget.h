#include "abebench/trapdoor/gadget.h"
