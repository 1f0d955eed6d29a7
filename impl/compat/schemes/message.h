#include "abebench/schemes/message.h"
