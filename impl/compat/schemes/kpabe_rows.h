#include "abebench/schemes/kpabe_rows.h"
