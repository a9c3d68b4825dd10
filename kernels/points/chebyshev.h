// Chebyshev series at a point of the cube, one direction at a time. Coefficients have x fastest. Slopes are along the
// reference coordinate, (x + 1) / 2; those that nobody reads cost nothing.
// Local numbers are not const, since g++ then copies SIMD packs through memory.
#pragma once

#include "kernels/line.h"
#include "kernels/points/cube.h"

namespace lobatto::kernels {

template <class T>
struct Term1d {
  T value;
  T slope;
};

/// T_0, T_1 and so on in turn.
template <class T>
class ChebyshevSequence {
 public:
  LOBATTO_HD explicit ChebyshevSequence(T x) : twice_(x + x), now_{T(1), T(0)}, before_{x, T(2)} {}

  LOBATTO_HD const Term1d<T>& term() const { return now_; }
  LOBATTO_HD void advance() {
    Term1d<T> next{twice_ * now_.value - before_.value, twice_ * now_.slope + (T(4) * now_.value - before_.slope)};
    before_ = now_;
    now_ = next;
  }

 private:
  T twice_;
  Term1d<T> now_;
  Term1d<T> before_;
};

template <int length, class T>
LOBATTO_HD Line<Term1d<T>, length> chebyshev_terms(T x) {
  Line<Term1d<T>, length> terms;
  ChebyshevSequence<T> sequence(x);
  LOBATTO_UNROLL
  for (int i = 0; i < length; ++i, sequence.advance()) terms[i] = sequence.term();
  return terms;
}

/// The value, then the derivatives.
template <int dim, int length, class Real, class T>
LOBATTO_HD Line<T, 1 + dim> sum_series(const Real* coefficients, const T* x) {
  Line<T, 1 + dim> sum;
  ChebyshevSequence<T> sequence(x[dim - 1]);
  const auto section = [&](int i) LOBATTO_INLINE {
    if constexpr (dim == 1) {
      return Line<T, 1>{{T(coefficients[i])}};
    } else {
      constexpr int stride = grid_size(length, dim - 1);
      return sum_series<dim - 1, length>(coefficients + i * stride, x);
    }
  };
  const auto add = [&](int i) LOBATTO_INLINE {
    sequence.advance();
    Line<T, dim> part = section(i);
    LOBATTO_UNROLL
    for (int slot = 0; slot < dim; ++slot) sum[slot] += part[slot] * sequence.term().value;
    sum[dim] += part[0] * sequence.term().slope;
  };
  Line<T, dim> first = section(0);
  LOBATTO_UNROLL
  for (int slot = 0; slot < dim; ++slot) sum[slot] = first[slot];
  sum[dim] = T(0);
  if constexpr (dim < 3 || length <= 4) {
    LOBATTO_UNROLL
    for (int i = 1; i < length; ++i) add(i);
  } else {
    LOBATTO_NO_UNROLL
    for (int i = 1; i < length; ++i) add(i);
  }
  return sum;
}

/// The transpose of sum_series, for one line of coefficients along the last direction. `slots` are those of F; `x` and
/// `y` are the line's terms in the directions before the last, and along(k) gives its own from T_1 on.
template <int dim, int length, class F, int stride, class T, class Along>
LOBATTO_HD void add_to_line(const T* slots, const Term1d<T>& x, const Term1d<T>& y, const Along& along, T* line) {
  constexpr int first = F::has_values ? 1 : 0;
  T across = dim == 3 ? x.value * y.value : dim == 2 ? x.value : T(1);
  T of_value = F::has_values ? slots[0] * across : T(0);
  if constexpr (F::directions == 3)
    of_value += slots[first] * (x.slope * y.value) + slots[first + 1] * (x.value * y.slope);
  if constexpr (F::directions == 2) of_value += slots[first] * x.slope;
  line[0] += of_value;
  LOBATTO_UNROLL
  for (int k = 1; k < length; ++k) {
    Term1d<T> term = along(k);
    line[k * stride] += of_value * term.value;
    if constexpr (F::directions > 0) line[k * stride] += slots[first + dim - 1] * across * term.slope;
  }
}

/// A series with sizes that are known only at run time.
struct SeriesSizes {
  int dimension = 0;
  int length = 0;

  constexpr int along(int direction) const { return direction < dimension ? length : 1; }
  constexpr int terms() const { return grid_size(length, dimension); }

  template <class Real>
  LOBATTO_HD Real value(const Real* coefficients, const Real* x) const {
    Real sum = 0;
    ChebyshevSequence<Real> along_z(x[2]);
    for (int k = 0; k < along(2); ++k, along_z.advance()) {
      Real plane = 0;
      ChebyshevSequence<Real> along_y(x[1]);
      for (int j = 0; j < along(1); ++j, along_y.advance()) {
        Real line = 0;
        ChebyshevSequence<Real> along_x(x[0]);
        for (int i = 0; i < length; ++i, along_x.advance()) line += *coefficients++ * along_x.term().value;
        plane += line * along_y.term().value;
      }
      sum += plane * along_z.term().value;
    }
    return sum;
  }

  /// [direction][term]
  template <class Real>
  LOBATTO_HD void tabulate(const Real* x, Real* terms) const {
    LOBATTO_UNROLL
    for (int d = 0; d < 3; ++d) {
      ChebyshevSequence<Real> sequence(x[d]);
      for (int i = 0; i < along(d); ++i, sequence.advance()) terms[d * length + i] = sequence.term().value;
    }
  }
};

}  // namespace lobatto::kernels
