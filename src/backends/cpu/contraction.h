#pragma once

#include <vector>

namespace lobatto {

/// A small dense matrix, row by row.
template <class Real>
struct LineMatrix {
  int rows = 0;
  int columns = 0;
  std::vector<Real> entries;
};

/// out[o][row][i] (+)= the sum over columns of matrix[row][column] in[o][column][i], for o < outer and i < inner.
template <class Real>
using Contraction = void (*)(const LineMatrix<Real>& matrix, int outer, int inner, const Real* in, Real* out, bool add);

template <class Real>
void contract_plainly(const LineMatrix<Real>& matrix, int outer, int inner, const Real* in, Real* out, bool add);

/// `inner` must be a multiple of this.
template <class Real>
inline constexpr int vectorised_lanes = 64 / sizeof(Real);

void contract_vectorised(const LineMatrix<double>& matrix, int outer, int inner, const double* in, double* out,
                         bool add);
void contract_vectorised(const LineMatrix<float>& matrix, int outer, int inner, const float* in, float* out, bool add);

}  // namespace lobatto
