#include "abebench/pairing/curves.h"
