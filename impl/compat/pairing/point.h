#include "abebench/pairing/point.h"
