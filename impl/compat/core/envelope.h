#include "abebench/core/envelope.h"
