#pragma once

#include "kernels/law.h"

namespace lobatto::kernels {

/// Hands one field's numbers to another. From a nodal field to point data, that evaluates it at the points; the other
/// way round it is the transpose, such as a load.
template <class From, class To>
struct Relay {
  static_assert(From::width == To::width);
  static constexpr const char* header = "kernels/laws/relay.h";
  static constexpr bool double_only = true;
  using Inputs = Fields<From>;
  using Outputs = Fields<To>;

  template <class T>
  LOBATTO_HD void operator()(In<T, From> from, Out<T, To> to) const {
    LOBATTO_UNROLL
    for (int i = 0; i < From::width; ++i) to[i] = from[i];
  }
};

}  // namespace lobatto::kernels
