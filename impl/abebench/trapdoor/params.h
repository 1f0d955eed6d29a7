// The parameters of the ring gadget trapdoor in the trapdoor paper: Gür et al., "Practical
// Applications of Improved Gaussian Sampling for Trapdoor Lattices" (2019).
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "abebench/ring/fourier.h"
#include "abebench/trapdoor/gadget.h"

namespace abebench {

// Checked for range only: whether q suits a scheme is the parameter solver's question.
// Keys refer to the ring, so it must outlive them.
class TrapdoorParams {
 public:
  // The largest sigma_s for which a product in double precision still rounds to the right integer.
  static constexpr double kMaxSpread = 0x1p45;

  struct Literal {
    int64_t base = 2;
    double sigma = 4.57825;                        // Of the trapdoor and of errors.
    std::optional<double> sigma_s = std::nullopt;  // Of preimages. By default Eq. 1, with C0 = 1.3.
  };

  // Throws InvalidArgument.
  TrapdoorParams(std::shared_ptr<const Ring> ring, Literal literal);

  const Ring& ring() const { return *ring_; }
  const Fourier& fourier() const { return fourier_; }
  const Gadget& gadget() const { return gadget_; }
  const Poly& half() const { return half_; }  // ceil(q / 2)
  // The elements in a public matrix or a preimage.
  size_t m() const { return gadget_.size() + 2; }
  double sigma() const { return errors_.sigma(); }
  double sigma_s() const { return preimages_.sigma(); }
  size_t table_bytes() const;
  // The parameters as text. A stored key or ciphertext can be read only under the same text.
  std::string description() const;

  const Gaussian& errors() const { return errors_; }
  const Gaussian& preimages() const { return preimages_; }
  // The parts of a perturbation: its last m - 2 blocks, and for the first two, the noise that the
  // covariance shapes and the Gaussian that takes the result to the integers.
  const Gaussian& lower() const { return lower_; }
  const Gaussian& seeds() const { return seeds_; }
  const Gaussian& rounding() const { return rounding_; }

  // Bounds of 11 standard deviations. Fewer than one coefficient in 2^86 is past them.
  int64_t error_bound() const { return 11 * sigma(); }
  int64_t preimage_bound() const { return 11 * sigma_s(); }

 private:
  std::shared_ptr<const Ring> ring_;
  Fourier fourier_;
  Gadget gadget_;
  Poly half_;
  Gaussian errors_, preimages_, lower_, seeds_, rounding_;
};

}  // namespace abebench
