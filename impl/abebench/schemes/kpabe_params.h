// The parameters of the scheme in the KP-ABE paper: Dai et al., "Implementation and Evaluation of a
// Lattice-Based Key-Policy ABE Scheme" (ePrint 2017/601).
#pragma once

#include "abebench/rows/machine.h"
#include "abebench/trapdoor/params.h"

namespace abebench::kpabe {

enum class Noise {
  independent,
  // INSECURE, and only for reproducing the paper. Its Algorithm 4 makes every attribute's noise a
  // signed sum of the same m polynomials, and at small sizes linear algebra then gives the message.
  paper,
};

class Params : public TrapdoorParams {
 public:
  static constexpr size_t kMaxAttributes = 1024;

  struct Choices {
    size_t attributes;
    Digits digits = Digits::balanced;
    Noise noise = Noise::independent;
  };

  // Throws InvalidArgument, also for a sigma above Gaussian::kWidestTable.
  Params(TrapdoorParams trapdoor, Choices choices);

  size_t attributes() const { return choices_.attributes; }
  Noise noise() const { return choices_.noise; }
  // What a machine must be made for.
  const RowShape& shape() const { return shape_; }
  std::string description() const;

 private:
  Choices choices_;
  RowShape shape_;
};

}  // namespace abebench::kpabe
