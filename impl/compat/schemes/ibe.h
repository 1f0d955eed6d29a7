#include "abebench/schemes/ibe.h"
