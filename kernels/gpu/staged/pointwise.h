// A law at every point of a chunk of cells, a thread to a point.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/staged/arguments.h"
#include "kernels/law.h"

namespace lobatto::kernels::staged {

template <class F>
LOBATTO_HD int place_of(int cell, int number, int point, int points) {
  if constexpr (F::kind == FieldKind::cell_data) {
    return cell * F::width + number;
  } else if constexpr (F::kind == FieldKind::weight) {
    return number * points + point;
  } else {
    return (cell * F::width + number) * points + point;
  }
}

/// A thread reads all its inputs before it writes, so an output may lie on an input of the same width.
template <class Real, class Law>
LOBATTO_HD void apply_law(const PointFields& fields, const Law& law) {
  using Inputs = typename Law::Inputs;
  using Outputs = typename Law::Outputs;
  // Backwards: it starts on what the stage before left in the cache, and ends on what the next reads first.
  const int i = (block_count() - 1 - block_index()) * plain_threads + thread_index();
  if (i >= fields.count) return;
  const int points = fields.points.value();
  const int cell = fields.points.quotient(i);
  const int point = i - cell * points;

  Real in[larger(Inputs::width, 1)];
  Real out[larger(Outputs::width, 1)];
  static_for<Inputs::size>([&](auto index) LOBATTO_INLINE {
    constexpr int field = decltype(index)::value;
    constexpr int offset = Inputs::offset(field);
    using F = typename Inputs::template At<field>;
    const Real* data = static_cast<const Real*>(fields.inputs[field]);
    LOBATTO_UNROLL
    for (int k = 0; k < F::width; ++k) in[offset + k] = data[place_of<F>(cell, k, point, points)];
  });
  evaluate_law(law, in, out);
  static_for<Outputs::size>([&](auto index) LOBATTO_INLINE {
    constexpr int field = decltype(index)::value;
    constexpr int offset = Outputs::offset(field);
    using F = typename Outputs::template At<field>;
    Real* data = static_cast<Real*>(fields.outputs[field]);
    LOBATTO_UNROLL
    for (int k = 0; k < F::width; ++k) data[place_of<F>(cell, k, point, points)] = out[offset + k];
  });
}

}  // namespace lobatto::kernels::staged
