#pragma once

#include "kernels/law.h"

namespace lobatto::kernels {

/// No physics: a law for checking backends against each other. It takes any fields, and every number of its outputs
/// depends on every number of its inputs, so a number that goes astray shows.
template <class InputFields, class OutputFields>
struct Mixture {
  static constexpr const char* header = "kernels/laws/mixture.h";
  using Inputs = InputFields;
  using Outputs = OutputFields;

  double shift = 0;
};

template <class Inputs, class Outputs, class T>
LOBATTO_HD void evaluate_law(const Mixture<Inputs, Outputs>& law, const T* in, T* out) {
  LOBATTO_UNROLL
  for (int i = 0; i < Outputs::width; ++i) {
    T sum = T(law.shift);
    LOBATTO_UNROLL
    for (int j = 0; j < Inputs::width; ++j) sum = sum + T(((i + 2) * (j + 3) % 29 - 13.5) / 16) * in[j];
    out[i] = sum;
  }
}

}  // namespace lobatto::kernels
