#include "abebench/schemes/bv_pre.h"
