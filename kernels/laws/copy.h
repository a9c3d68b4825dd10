#pragma once

#include "kernels/law.h"

namespace lobatto::kernels {

/// With a collocated basis on one side, this interpolates between degrees.
template <int components>
struct Copy {
  static constexpr const char* header = "kernels/laws/copy.h";
  using U = Values<components>;
  using Inputs = Fields<U>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, Out<T, U> v) const {
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) v.value(c) = u.value(c);
  }
};

}  // namespace lobatto::kernels
