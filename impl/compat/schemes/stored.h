#include "abebench/schemes/stored.h"
