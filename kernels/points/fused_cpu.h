// The fused kernel at points on a CPU: a batch at a time, with one of its points in each SIMD lane.
#pragma once

#include "kernels/cpu/pack.h"
#include "kernels/points/fused.h"

#define LOBATTO_TABLE static const

namespace lobatto::kernels {

template <class Kernel, int lanes>
class CpuPointCrew {
 public:
  using Real = typename Kernel::Real;
  using Number = Pack<Real, lanes>;

  /// `sums` has a pack for each number of `scratch`.
  static LOBATTO_HD void run(const TermArguments& given, const void* parameters, const Real* __restrict tables,
                             Real* __restrict scratch, Number* __restrict sums) {
    const TermArguments arguments = given;  // the compiler can see that no store changes these copies
    const auto law = *static_cast<const typename Kernel::Law*>(parameters);
    for (int batch = arguments.first_cell; batch < arguments.end_cell; ++batch) {
      Kernel::to_series(CpuPointCrew{}, arguments, batch, tables, scratch);
      for_coefficients([&](int place) LOBATTO_INLINE { sums[place] = 0; });
      const int end = arguments.points.offsets[batch + 1];
      for (int first = arguments.points.offsets[batch]; first < end; first += lanes) {
        const Points points{first, smaller(lanes, end - first)};
        Number x[3];
        Number out[Kernel::Outputs::width];
        Kernel::at_point(arguments, law, batch, scratch, points, x, out);
        if (points.count < lanes)
          for (Number& number : out) number = points.without_spares(number);
        add_points(x, out, sums);
      }
      for_coefficients([&](int place) LOBATTO_INLINE { scratch[place] = total<lanes>(sums[place]); });
      Kernel::to_nodes(CpuPointCrew{}, arguments, batch, tables, scratch);
    }
  }

  template <class Body>
  LOBATTO_HD void for_each(int count, const Body& body) const {
    for (int i = 0; i < count; ++i) body(i);
  }
  LOBATTO_HD void synchronize() const {}

  template <int rows, int columns>
  LOBATTO_HD void multiply(const Real* __restrict table, const Real* __restrict in, Real* __restrict out) const {
    for (int row = 0; row < rows; ++row) out[row] = 0;
    LOBATTO_NO_UNROLL
    for (int k = 0; k < columns; ++k)
      for (int row = 0; row < rows; ++row) out[row] += table[k * rows + row] * in[k];
  }

 private:
  /// Spare lanes repeat the last point, so that the law sees valid numbers.
  struct Points {
    int first;
    int count;

    LOBATTO_HD Number load(const Real* row) const {
      using Unaligned [[gnu::vector_size(sizeof(Number)), gnu::aligned(sizeof(Real))]] = Real;
      if (count == lanes) return Number::of(*reinterpret_cast<const Unaligned*>(row + first));
      Number value = 0;
      LOBATTO_UNROLL
      for (int lane = 0; lane < lanes; ++lane) value.lane[lane] = row[first + smaller(lane, count - 1)];
      return value;
    }
    LOBATTO_HD void store(Real* row, Number value) const {
      for (int lane = 0; lane < count; ++lane) row[first + lane] = value.lane[lane];
    }
    LOBATTO_HD Number without_spares(Number value) const {
      Number index = 0;
      LOBATTO_UNROLL
      for (int lane = 0; lane < lanes; ++lane) index.lane[lane] = lane;
      return Number::of(index.lane < Number(count).lane ? value.lane : Number(0).lane);
    }
  };

  template <int width>
  static LOBATTO_HD Real total(const Pack<Real, width>& pack) {
    if constexpr (width == 2) {
      return pack.lane[0] + pack.lane[1];
    } else {
      Pack<Real, width / 2> low = 0, high = 0;
      LOBATTO_UNROLL
      for (int lane = 0; lane < width / 2; ++lane) {
        low.lane[lane] = pack.lane[lane];
        high.lane[lane] = pack.lane[width / 2 + lane];
      }
      return total<width / 2>(low + high);
    }
  }

  /// body(place) for the coefficients of the outputs.
  template <class Body>
  static LOBATTO_HD void for_coefficients(const Body& body) {
    Kernel::for_outputs([&](auto field) LOBATTO_INLINE {
      using L = decltype(field);
      if constexpr (L::is_nodal)
        for (int i = 0; i < L::series * L::terms; ++i) body(L::place + i);
    });
  }

  /// Adds to each lane's own coefficients.
  static LOBATTO_HD void add_points(const Number (&x)[3], const Number* out, Number* sums) {
    constexpr int dim = Kernel::dim;
    Kernel::for_outputs([&](auto field) LOBATTO_INLINE {
      using L = decltype(field);
      if constexpr (L::is_nodal) {
        auto along = chebyshev_terms<L::length>(x[dim - 1]);
        constexpr int row_length = dim == 1 ? 1 : L::length;
        ChebyshevSequence<Number> along_y(x[1]);
        LOBATTO_NO_UNROLL
        for (int row = 0; row < L::lines; row += L::length, along_y.advance()) {
          ChebyshevSequence<Number> along_x(x[0]);
          LOBATTO_PARTLY_UNROLL
          for (int line = row; line < row + row_length; ++line, along_x.advance()) {
            LOBATTO_UNROLL
            for (int s = 0; s < L::series; ++s)
              add_to_line<dim, L::length, typename L::Slots, L::lines>(
                  out + L::offset + s * L::Slots::slots, along_x.term(), along_y.term(),
                  [&](int k) LOBATTO_INLINE { return along[k]; }, sums + L::place + s * L::terms + line);
          }
        }
      }
    });
  }
};

}  // namespace lobatto::kernels
