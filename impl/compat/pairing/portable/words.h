#include "abebench/pairing/portable/words.h"
