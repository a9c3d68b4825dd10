#pragma once

#include <complex>
#include <vector>

#include "base/communicator.h"

namespace lobatto {

/// A dense matrix on the host, by columns, of which every rank has a copy.
class SmallMatrix {
 public:
  SmallMatrix() = default;
  SmallMatrix(int rows, int columns) : rows_(rows), columns_(columns), entries_(std::size_t(rows) * columns) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double& operator()(int row, int column) { return entries_[std::size_t(column) * rows_ + row]; }
  double operator()(int row, int column) const { return entries_[std::size_t(column) * rows_ + row]; }
  std::vector<double>& entries() { return entries_; }
  const std::vector<double>& entries() const { return entries_; }

  SmallMatrix transposed() const;
  SmallMatrix block(int first_row, int first_column, int rows, int columns) const;
  void set_block(int first_row, int first_column, const SmallMatrix& values);
  bool is_finite() const;

  /// This plus `factor` times another.
  SmallMatrix plus(double factor, const SmallMatrix& other) const;
  SmallMatrix operator*(const SmallMatrix& other) const;

 private:
  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> entries_;
};

/// left rightᵀ, by BLAS.
SmallMatrix times_transposed(const SmallMatrix& left, const SmallMatrix& right);

/// Of a symmetric matrix, by its upper triangle.
bool is_positive_definite(SmallMatrix matrix);

struct SmallSpectrum {
  std::vector<double> values;  ///< descending
  SmallMatrix vectors;         ///< orthonormal columns
};

/// Of a finite symmetric matrix. Collective: all ranks get rank 0's answer, so that they agree to the bit.
SmallSpectrum spectrum_of(SmallMatrix matrix, const Communicator& communicator);

struct GeneralSpectrum {
  std::vector<std::complex<double>> values;  ///< by ascending real part
  SmallMatrix vectors;                       ///< a conjugate pair has the real part of its vector, then the imaginary
};

/// Of any finite square matrix, and collective likewise.
GeneralSpectrum general_spectrum_of(SmallMatrix matrix, const Communicator& communicator);

/// The eigenvectors whose values are above `least`, each over the root of its value. For a Gram matrix, these are the
/// coefficients of an orthonormal basis.
SmallMatrix whitening(const SmallSpectrum& spectrum, double least);

}  // namespace lobatto
