#include "abebench/schemes/lattice_cpabe.h"
