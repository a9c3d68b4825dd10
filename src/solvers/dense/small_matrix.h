// Small dense algebra on the host. Eigen holds and multiplies the matrices. LAPACK factorises them, since Eigen's own
// factorisations are slow to compile. Include this from few headers, and call reserve_blas_workspace first.
#pragma once

#include <Eigen/Core>
#include <complex>
#include <vector>

#include "base/communicator.h"

namespace lobatto {

/// A matrix of which every rank has a copy.
using SmallMatrix = Eigen::MatrixXd;

/// left rightᵀ, by BLAS, which is the faster for hundreds of rows.
SmallMatrix times_transposed(const SmallMatrix& left, const SmallMatrix& right);

/// leftᵀ right, likewise.
SmallMatrix transposed_times(const SmallMatrix& left, const SmallMatrix& right);

/// Of a symmetric matrix, by its upper triangle.
bool is_positive_definite(SmallMatrix matrix);

/// X with matrix X = right; NaN if the matrix is singular. Collective: all ranks get rank 0's answer.
SmallMatrix solution_of(SmallMatrix matrix, SmallMatrix right, const Communicator& communicator);

struct SmallSpectrum {
  Eigen::VectorXd values;  ///< descending
  SmallMatrix vectors;     ///< orthonormal columns
};

/// Of a finite symmetric matrix. Collective: all ranks get rank 0's answer, so that they agree to the bit.
SmallSpectrum spectrum_of(SmallMatrix matrix, const Communicator& communicator);

/// The same for matrix x = value definite x. The vectors are orthonormal in `definite`.
SmallSpectrum generalized_spectrum_of(const SmallMatrix& matrix, const SmallMatrix& definite,
                                      const Communicator& communicator);

struct GeneralSpectrum {
  std::vector<std::complex<double>> values;  ///< by ascending real part
  SmallMatrix vectors;                       ///< a conjugate pair has the real part of its vector, then the imaginary
};

/// Of any finite square matrix, and collective likewise.
GeneralSpectrum general_spectrum_of(SmallMatrix matrix, const Communicator& communicator);

/// The solutions x of K x = lambda M x, as mass-orthonormal columns. K is symmetric, and M positive definite too.
SmallMatrix generalized_eigenvectors(SmallMatrix stiffness, SmallMatrix mass);

/// From the spectrum of the Gram matrix of some vectors, the coefficients that combine them into an orthonormal basis:
/// each eigenvector over the root of its eigenvalue. Those with eigenvalues up to `least` are dropped as dependent.
SmallMatrix orthonormal_combinations(const SmallSpectrum& gram, double least);

/// The same from the Gram matrix itself. Vectors that lie within about 1e-4 of the span of the others are dropped,
/// whatever their length. Collective.
SmallMatrix orthonormalising(const SmallMatrix& gram, const Communicator& communicator);

/// The diagonal matrix that gives length 1 to the vectors of a Gram matrix, up to column `end`.
SmallMatrix normalising(const SmallMatrix& gram, Eigen::Index end);

/// byᵀ matrix by
SmallMatrix congruent(const SmallMatrix& matrix, const SmallMatrix& by);

}  // namespace lobatto
