// Loads, stores and plain matrix products for a Line in one thread's registers.
#pragma once

#include "kernels/base.h"
#include "kernels/line.h"

namespace lobatto::kernels::staged {

template <class Real, int size>
LOBATTO_HD void operator+=(Line<Real, size>& sum, const Line<Real, size>& line) {
  LOBATTO_UNROLL
  for (int i = 0; i < size; ++i) sum.at[i] += line.at[i];
}

template <int size, class Real>
LOBATTO_HD Line<Real, size> load_line(const Real* first, int stride) {
  Line<Real, size> line;
  LOBATTO_UNROLL
  for (int i = 0; i < size; ++i) line.at[i] = first[i * stride];
  return line;
}

template <class Real, int size>
LOBATTO_HD void store_line(Real* first, int stride, const Line<Real, size>& line) {
  LOBATTO_UNROLL
  for (int i = 0; i < size; ++i) first[i * stride] = line.at[i];
}

/// The table is [result][size].
template <int results, class Real, int size>
LOBATTO_HD Line<Real, results> times(const Real* table, const Line<Real, size>& line) {
  Line<Real, results> product = {};
  LOBATTO_UNROLL
  for (int i = 0; i < results; ++i) {
    LOBATTO_UNROLL
    for (int j = 0; j < size; ++j) product.at[i] += table[i * size + j] * line.at[j];
  }
  return product;
}

/// The table is [size][result].
template <int results, class Real, int size>
LOBATTO_HD Line<Real, results> transpose_times(const Real* table, const Line<Real, size>& line) {
  Line<Real, results> product = {};
  LOBATTO_UNROLL
  for (int j = 0; j < size; ++j) {
    LOBATTO_UNROLL
    for (int i = 0; i < results; ++i) product.at[i] += table[j * results + i] * line.at[j];
  }
  return product;
}

}  // namespace lobatto::kernels::staged
