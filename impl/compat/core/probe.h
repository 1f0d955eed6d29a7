#include "abebench/core/probe.h"
