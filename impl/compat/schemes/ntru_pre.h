#include "abebench/schemes/ntru_pre.h"
