#include "abebench/core/aes.h"
