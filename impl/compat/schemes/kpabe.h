#include "abebench/schemes/kpabe.h"
