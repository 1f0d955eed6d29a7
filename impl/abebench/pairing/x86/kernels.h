#pragma once

#include "abebench/pairing/wide.h"
#include "abebench/pairing/x86/words.h"

namespace abebench::pairing {

template <class C>
using X86Arithmetic = Arithmetic<X86Words, C::kP>;

// In: the CPU has AVX-512 IFMA.
template <class C>
WideKernels<C, X86Arithmetic<C>> ifma_kernels();

}  // namespace abebench::pairing
