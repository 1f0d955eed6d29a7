#include "abebench/schemes/gpv.h"
