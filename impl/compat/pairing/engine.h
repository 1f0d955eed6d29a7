#include "abebench/pairing/engine.h"
