#include "abebench/schemes/bsw.h"
