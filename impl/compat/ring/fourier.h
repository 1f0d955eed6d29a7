#include "abebench/ring/fourier.h"
