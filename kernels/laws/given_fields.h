// Lets any law that evaluates expressions read the given fields that they name.
#pragma once

#include "kernels/laws/coefficients.h"

namespace lobatto::kernels {

template <class Own, class... More>
struct FieldsAfter;

template <class... Own, class... More>
struct FieldsAfter<Fields<Own...>, More...> {
  using Type = Fields<Own..., More...>;
};

/// What the host needs to run the law that is wrapped, whose type it does not know.
struct WrappedOnHost {
  void (*evaluate)(const void* law, int count, const double* in, double* out);
  int size, inputs, outputs, given;
};

/// `Law` derives from InterpretingLaw. Each of `Given` is one number at a point, and follows the law's own inputs.
template <class Law, class... Given>
struct WithGivenFields {
  static constexpr bool double_only = true;
  static constexpr bool interprets = true;
  using Inputs = typename FieldsAfter<typename Law::Inputs, Given...>::Type;
  using Outputs = typename Law::Outputs;

  WrappedOnHost host;
  Law law;
};

template <class Law, class... Given>
LOBATTO_HD void evaluate_law(const WithGivenFields<Law, Given...>& wrapper, const double* in, double* out) {
  Law law = wrapper.law;
  law.table.given = in + Law::Inputs::width;
  law.table.given_count = sizeof...(Given);
  evaluate_law(law, in, out);
}

}  // namespace lobatto::kernels
