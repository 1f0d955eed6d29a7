#include "abebench/ring/crt.h"
