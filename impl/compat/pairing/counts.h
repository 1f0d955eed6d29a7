#include "abebench/pairing/counts.h"
