#include "abebench/pairing/neon/products.h"
