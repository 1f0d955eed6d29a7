// The dual Regev encryption that the IBE and the CP-ABE share. A ciphertext masks rows with one
// secret s, and hides the message under beta s. A short omega with row omega = beta takes that off.
#pragma once

#include "abebench/schemes/message.h"
#include "abebench/trapdoor/trapdoor.h"

namespace abebench::dual_regev {

// row s + e.
Row mask(const TrapdoorParams& params, const Row& row, const Poly& s, Rng& rng);
// beta s + e + mu ceil(q / 2). Throws InvalidArgument unless mu is n bits.
Poly hide(const TrapdoorParams& params, const Poly& beta, const Poly& s, const Message& mu,
          Rng& rng);
// For each coefficient: 0 if it is within q / 4 of zero once centred, and otherwise 1.
Message decode(Poly phase);

// A key is a preimage that is held transformed, and stored as the short integers that it is.
void write_key(const TrapdoorParams& params, const Row& omega, Writer& out);
Row read_key(const TrapdoorParams& params, Reader& in);
// m elements. Throws InvalidArgument for any other number.
void write_row(const TrapdoorParams& params, const Row& row, Writer& out);
Row read_row(const TrapdoorParams& params, Reader& in);

}  // namespace abebench::dual_regev
