#include "abebench/schemes/waters.h"
