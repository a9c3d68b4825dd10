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

constexpr double mixture_weight(Index output, Index input) {
  return (int((output + 2) * (input + 3) % 29) - 13.5) / 16;
}

template <class Inputs, class Outputs, class T>
LOBATTO_HD void evaluate_law(const Mixture<Inputs, Outputs>& law, const T* in, T* out) {
  LOBATTO_UNROLL
  for (int i = 0; i < Outputs::width; ++i) {
    T sum = T(law.shift);
    LOBATTO_UNROLL
    for (int j = 0; j < Inputs::width; ++j) sum = sum + T(mixture_weight(i, j)) * in[j];
    out[i] = sum;
  }
}

/// A Mixture of all inputs but the last, times that one, which is a single number. It is linear in those others, and
/// not symmetric.
template <class InputFields, class OutputFields>
struct ScaledMixture {
  static constexpr const char* header = "kernels/laws/mixture.h";
  using Inputs = InputFields;
  using Outputs = OutputFields;
};

template <class Inputs, class Outputs, class T>
LOBATTO_HD void evaluate_law(const ScaledMixture<Inputs, Outputs>& /*law*/, const T* in, T* out) {
  constexpr int last = Inputs::width - 1;
  evaluate_law(Mixture<Fields<PointData<last>>, Outputs>{}, in, out);
  LOBATTO_UNROLL
  for (int i = 0; i < Outputs::width; ++i) out[i] = out[i] * in[last];
}

}  // namespace lobatto::kernels
