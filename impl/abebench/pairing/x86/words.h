// The functions of portable/words.h for four and six words, with MULX and ADX. Compilers emit
// neither two carry chains at once nor a select on the carry flag, so this is assembly.
#pragma once

#include "abebench/pairing/field/limbs.h"
#include "abebench/pairing/field/scan.h"

namespace abebench::pairing {

struct X86Words {
  using Chunk = int32_t __attribute__((vector_size(32)));
  template <class T>
  [[gnu::target("avx2")]] static T scan(std::span<const T> table, int32_t index) {
    return scan_by<Chunk>(table, index);
  }

  static Word low_product(Word a, Word b) { return a * b; }

// EACH applies `first` to the lowest word and `rest` to the others, with the index of the next.
#define WIDTH 4
#define EACH(first, rest) first(0, 1) rest(1, 2) rest(2, 3) rest(3, 4)
#include "abebench/pairing/x86/chains.h"

#define WIDTH 6
#define EACH(first, rest) first(0, 1) rest(1, 2) rest(2, 3) rest(3, 4) rest(4, 5) rest(5, 6)
#include "abebench/pairing/x86/chains.h"
};

}  // namespace abebench::pairing
