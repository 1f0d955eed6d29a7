#include "abebench/core/buffer.h"
