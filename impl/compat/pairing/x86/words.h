#include "abebench/pairing/x86/words.h"
