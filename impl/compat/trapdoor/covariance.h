#include "abebench/trapdoor/covariance.h"
