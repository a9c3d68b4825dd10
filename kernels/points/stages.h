// The staged kernels at points. A block of max_batch_points threads takes a batch.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/points/passive.h"
#include "kernels/points/stage_arguments.h"

namespace lobatto::kernels::staged {

struct BatchSpan {
  LOBATTO_HD explicit BatchSpan(const PointArgument& points)
      : first(points.offsets ? points.offsets[block_index()] : 0),
        count(points.offsets ? points.offsets[block_index() + 1] - first : 0) {}

  int first;
  int count;
};

/// In the order of the coefficients' directions.
template <class Real>
LOBATTO_HD void read_series_coordinates(const SeriesStage& stage, int point, Real (&x)[3]) {
  const Real* rows = static_cast<const Real*>(stage.points.coordinates) + point;
  const int last = stage.sizes.dimension - 1;
  LOBATTO_UNROLL
  for (int d = 0; d < 3; ++d)
    x[d] = d <= last ? rows[Index{stage.points.count} * (stage.has_z_fastest ? last - d : d)] : 0;
}

template <class Real>
LOBATTO_HD void series_to_points(const SeriesStage& stage) {
  const BatchSpan batch(stage.points);
  if (thread_index() >= batch.count) return;
  Real x[3];
  read_series_coordinates(stage, batch.first + thread_index(), x);
  for (int row = block_index() * stage.series; row < (block_index() + 1) * stage.series; ++row)
    static_cast<Real*>(stage.out)[row * max_batch_points + thread_index()] =
        stage.sizes.value(static_cast<const Real*>(stage.in) + row * stage.sizes.terms(), x);
}

/// A thread owns a coefficient, so the order of the additions is fixed.
template <class Real>
LOBATTO_HD void points_to_series(const SeriesStage& stage) {
  const BatchSpan batch(stage.points);
  const int length = stage.sizes.length;
  const int terms = stage.sizes.terms();
  const int pitch = 3 * length | 1;
  Real* tables = shared_memory<Real>();
  Real* out = static_cast<Real*>(stage.out) + block_index() * stage.series * terms;
  for (int done = 0; done < batch.count; done += tabulated_points) {
    const int count = smaller(int{tabulated_points}, batch.count - done);
    if (thread_index() < count) {
      Real x[3];
      read_series_coordinates(stage, batch.first + done + thread_index(), x);
      stage.sizes.tabulate(x, tables + thread_index() * pitch);
    }
    barrier();
    for (int i = thread_index(); i < stage.series * terms; i += max_batch_points) {
      const int term = i % terms;
      const Real* in =
          static_cast<const Real*>(stage.in) + (block_index() * stage.series + i / terms) * max_batch_points + done;
      const Real* along_x = tables + term % length;
      const Real* along_y = tables + length + term / length % length;
      const Real* along_z = tables + 2 * length + term / length / length;
      Real sum = done == 0 ? 0 : out[i];
      for (int p = 0; p < count; ++p) sum += in[p] * along_x[p * pitch] * along_y[p * pitch] * along_z[p * pitch];
      out[i] = sum;
    }
    barrier();
  }
}

template <class Real, class Law>
LOBATTO_HD void apply_law_at_points(const LawStage& stage, const Law& law) {
  using Inputs = typename Law::Inputs;
  using Outputs = typename Law::Outputs;
  const BatchSpan batch(stage.points);
  if (thread_index() >= batch.count) return;
  const OnePoint point{batch.first + thread_index()};
  const auto place = [](int width, int number) LOBATTO_INLINE {
    return (block_index() * width + number) * max_batch_points + thread_index();
  };

  Real x[3];
  read_coordinates<Real>(stage.cube.dimension, stage.points, point, x);
  Real in[larger(Inputs::width, 1)];
  Real out[larger(Outputs::width, 1)];
  static_for<Inputs::size>([&](auto index) LOBATTO_INLINE {
    constexpr int field = decltype(index)::value;
    constexpr int offset = Inputs::offset(field);
    using F = typename Inputs::template At<field>;
    const void* data = stage.fields.inputs[field];
    if constexpr (F::kind == FieldKind::nodal) {
      LOBATTO_UNROLL
      for (int k = 0; k < F::width; ++k) in[offset + k] = static_cast<const Real*>(data)[place(F::width, k)];
    } else {
      read_passive<Real>(F::kind, F::width, data, stage.cube, stage.points, block_index(), point, x, in + offset);
    }
  });
  evaluate_law(law, in, out);
  static_for<Outputs::size>([&](auto index) LOBATTO_INLINE {
    constexpr int field = decltype(index)::value;
    constexpr int offset = Outputs::offset(field);
    using F = typename Outputs::template At<field>;
    void* data = stage.fields.outputs[field];
    if constexpr (F::kind == FieldKind::nodal) {
      LOBATTO_UNROLL
      for (int k = 0; k < F::width; ++k) static_cast<Real*>(data)[place(F::width, k)] = out[offset + k];
    } else {
      write_point_data<Real>(F::width, data, stage.points, point, out + offset);
    }
  });
}

}  // namespace lobatto::kernels::staged
