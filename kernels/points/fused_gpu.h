// The fused kernel at points on a GPU. A crew of threads takes a batch in rounds. In each, a thread first evaluates the
// law at one point and leaves a record of it; then it owns one line of the output's coefficients, and sums the round's
// records into that. So the transpose needs no atomics, and its order is fixed.
#pragma once

#include "kernels/gpu/team.h"
#include "kernels/points/fused.h"
#include "kernels/points/record.h"

namespace lobatto::kernels {

/// A block has `crews` of `threads` threads. Each takes `round` points at a time, and has `crew_size` numbers of shared
/// memory. `length` and `has_slopes` are a PointRecord's.
template <class Kernel, int crews, int threads, int round, int crew_size, int length, bool has_slopes>
class GpuPointCrew {
 public:
  using Real = typename Kernel::Real;

  static LOBATTO_HD void run(const TermArguments& arguments, const typename Kernel::Law& law, const Real* tables) {
    const int first_batch = arguments.first_cell + block_index() * crews;
    const int batches = smaller(crews, arguments.end_cell - first_batch);
    if (batches <= 0) return;
    const int* offsets = arguments.points.offsets + first_batch;
    if (thread_index() == 0) prefetch_points(arguments, offsets[0], offsets[batches] - offsets[0]);
    int fullest = 0;
    LOBATTO_PARTLY_UNROLL
    for (int i = 0; i < batches; ++i) fullest = larger(fullest, offsets[i + 1] - offsets[i]);

    const int number = thread_index() / threads;
    const GpuPointCrew crew(number < batches);
    const int batch = first_batch + number;
    const int first_point = crew.busy_ ? offsets[number] : 0;
    const int count = crew.busy_ ? offsets[number + 1] - first_point : 0;
    Real* scratch = aligned(shared_memory<Real>() + number * crew_size);

    Kernel::to_series(crew, arguments, batch, tables, scratch);
    LOBATTO_NO_UNROLL
    for (int done = 0; done < fullest; done += round) {
      const int points = smaller(int{round}, count - done);
      if (crew.thread_ < points) crew.record_point(arguments, law, batch, first_point + done, scratch);
      barrier();
      if (points > 0) crew.sum_records(points, done == 0, scratch);
      barrier();
    }
    Kernel::to_nodes(crew, arguments, batch, tables, scratch);
  }

  template <class Body>
  LOBATTO_HD void for_each(int count, const Body& body) const {
    if (!busy_) return;
    if (count <= threads) {
      if (thread_ < count) body(thread_);
    } else {
      LOBATTO_NO_UNROLL
      for (int i = thread_; i < count; i += threads) body(i);
    }
  }
  LOBATTO_HD void synchronize() const { barrier(); }

  template <int rows, int columns>
  LOBATTO_HD void multiply(const Real* table, const Real* in, Real* out) const {
    for_each(rows, [&](int row) LOBATTO_INLINE {
      Real sum = 0;
      LOBATTO_PARTLY_UNROLL
      for (int k = 0; k < columns; ++k) sum += load_constant(table + k * rows + row) * in[k];
      out[row] = sum;
    });
  }

 private:
  static constexpr int dim = Kernel::dim;
  static constexpr int outputs = Kernel::Outputs::width;
  static constexpr PointRecord layout() { return {dim, outputs, length, has_slopes, int{16 / sizeof(Real)}}; }

  struct StreamedPoint : OnePoint {
    LOBATTO_HD Real load(const Real* row) const { return load_streaming(row + point); }
  };

  LOBATTO_HD explicit GpuPointCrew(bool busy) : thread_(thread_index() % threads), busy_(busy) {}

  static LOBATTO_HD Real* aligned(Real* place) { return static_cast<Real*>(__builtin_assume_aligned(place, 16)); }
  static LOBATTO_HD Real* record_of(Real* scratch, int point) {
    return aligned(scratch + Kernel::spare + point * layout().size());
  }

  static LOBATTO_HD void prefetch_points(const TermArguments& arguments, int first, int count) {
    const auto fetch = [&](const void* data, int rows) LOBATTO_INLINE {
      for (int row = 0; row < rows; ++row)
        prefetch_run(static_cast<const Real*>(data) + Index{arguments.points.count} * row + first, count);
    };
    fetch(arguments.points.coordinates, dim);
    Kernel::for_inputs([&](auto field) LOBATTO_INLINE {
      using L = decltype(field);
      if constexpr (L::F::kind == FieldKind::point_data) fetch(arguments.inputs[L::index].data, L::F::width);
    });
  }

  LOBATTO_HD void record_point(const TermArguments& arguments, const typename Kernel::Law& law, int batch,
                               int first_point, Real* scratch) const {
    Real x[3];
    Real out[outputs];
    Kernel::at_point(arguments, law, batch, scratch, StreamedPoint{{first_point + thread_}}, x, out);
    Real* record = record_of(scratch, thread_);
    LOBATTO_UNROLL
    for (int i = 0; i < outputs; ++i) record[i] = out[i];
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d) {
      const auto terms = chebyshev_terms<length>(x[d]);
      LOBATTO_UNROLL
      for (int i = d == dim - 1 ? 1 : 0; i < length; ++i) {
        record[layout().place(d, i)] = terms[i].value;
        if constexpr (has_slopes) record[layout().place(d, i) + 1] = terms[i].slope;
      }
    }
  }

  LOBATTO_HD void sum_records(int points, bool is_first, Real* scratch) const {
    Kernel::for_outputs([&](auto field) LOBATTO_INLINE {
      using L = decltype(field);
      if constexpr (L::is_nodal) {
        constexpr int together = L::series % 3 == 0 ? 3 : L::series % 2 == 0 ? 2 : 1;  // these share their loads
        if (thread_ < L::lines) {
          LOBATTO_NO_UNROLL
          for (int first = 0; first < L::series; first += together)
            this->template sum_lines<L, together>(points, is_first, first, scratch);
        }
      }
    });
  }

  template <class L, int together>
  LOBATTO_HD void sum_lines(int points, bool is_first, int first_series, Real* scratch) const {
    Real* coefficients = scratch + L::place + first_series * L::terms + thread_;
    Real sums[together][L::length];
    LOBATTO_UNROLL
    for (int i = 0; i < together * L::length; ++i)
      sums[i / L::length][i % L::length] = is_first ? 0 : coefficients[i * L::lines];
    const auto add = [&](int point) LOBATTO_INLINE {
      const Real* record = record_of(scratch, point);
      const auto term = [&](int direction, int i) LOBATTO_INLINE {
        const Real* place = record + layout().place(direction, i);
        return Term1d<Real>{place[0], has_slopes ? place[1] : 0};
      };
      const Term1d<Real> x = dim > 1 ? term(0, thread_ % L::length) : Term1d<Real>{};
      const Term1d<Real> y = dim > 2 ? term(1, thread_ / L::length) : Term1d<Real>{};
      LOBATTO_UNROLL
      for (int s = 0; s < together; ++s)
        add_to_line<dim, L::length, typename L::Slots, 1>(
            record + L::offset + (first_series + s) * L::Slots::slots, x, y,
            [&](int k) LOBATTO_INLINE { return term(dim - 1, k); }, sums[s]);
    };
    if constexpr (together * L::length <= 8) {
      LOBATTO_PARTLY_UNROLL
      for (int point = 0; point < points; ++point) add(point);
    } else {
      LOBATTO_NO_UNROLL
      for (int point = 0; point < points; ++point) add(point);
    }
    LOBATTO_UNROLL
    for (int i = 0; i < together * L::length; ++i) coefficients[i * L::lines] = sums[i / L::length][i % L::length];
  }

  int thread_;
  bool busy_;
};

}  // namespace lobatto::kernels
