#include "abebench/pairing/encoding.h"
