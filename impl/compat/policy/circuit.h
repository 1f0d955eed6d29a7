#include "abebench/policy/circuit.h"
