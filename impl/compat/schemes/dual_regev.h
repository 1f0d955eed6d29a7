#include "abebench/schemes/dual_regev.h"
