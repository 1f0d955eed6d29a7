#include "abebench/pairing/x86/chains.h"
