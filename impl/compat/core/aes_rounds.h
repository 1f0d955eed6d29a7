#include "abebench/core/aes_rounds.h"
