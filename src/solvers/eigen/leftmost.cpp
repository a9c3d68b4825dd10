#include "solvers/eigen/leftmost.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/vector_updates.h"
#include "solvers/eigen/vector_block.h"

namespace lobatto {
namespace {

/// Gram-Schmidt with reorthogonalisation. Unlike a pivoted QR factorisation, it keeps the span of each leading run of
/// columns while it drops the columns that depend on those before them.
SmallMatrix orthonormal_columns(const SmallMatrix& matrix) {
  SmallMatrix basis = SmallMatrix::Zero(matrix.rows(), matrix.cols());
  Eigen::Index kept = 0;
  for (Eigen::Index j = 0; j < matrix.cols(); ++j) {
    Eigen::VectorXd column = matrix.col(j);
    for (int pass = 0; pass < 2; ++pass) column -= basis * (basis.transpose() * column);
    if (column.norm() > 1e-12 * matrix.col(j).norm()) basis.col(kept++) = column.normalized();
  }
  return basis.leftCols(kept);
}

/// The basis is orthonormal in M. It holds Schur vectors, then their last steps, then new directions.
class DavidsonSearch {
 public:
  DavidsonSearch(Operator<double>& stiffness, Operator<double>& mass, Preconditioner* preconditioner,
                 Condensation* condensation, int count)
      : stiffness_(&stiffness),
        mass_(&mass),
        preconditioner_(preconditioner),
        condensation_(condensation),
        dofs_(&stiffness.test()),
        count_(count),
        width_(count + 2) {
    dofs_->communicator().together([&] {
      for (int i = 0; i < 3 * width_; ++i) basis_.emplace_back(dofs_->device(), dofs_->size());
      for (int i = 0; i < 3 * width_; ++i) spares_.emplace_back(dofs_->device(), dofs_->size());
    });
  }

  PartialSchur run(int max_iterations) {
    add_noise();
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
      if (!orthonormalize_directions()) return {};
      const bool is_exhausted = size_ == held_;
      if (!is_exhausted && !choose_schur_vectors()) return {};
      if (is_exhausted || add_corrections()) {
        values_.resize(std::min<std::size_t>(values_.size(), count_));
        basis_.resize(std::min(schur_count_, count_));
        return {values_, std::move(basis_)};
      }
    }
    return {};
  }

 private:
  VectorBlock columns(int first, int count) { return VectorBlock(basis_).subspan(first, count); }
  VectorBlock spares(int first, int count) { return VectorBlock(spares_).subspan(first, count); }

  void add_noise() {
    for (; size_ < width_; ++size_) {
      const Index first_key = size_ * dofs_->global_size() + dofs_->space().first_global * dofs_->components();
      dofs_->device().for_each(dofs_->owned_size(),
                               kernels::FillWithNoise<double>{{}, basis_[size_].data(), first_key});
      dofs_->spread_owned(basis_[size_]);
      dofs_->zero_fixed(basis_[size_]);
      if (condensation_) condensation_->extend(basis_[size_]);
    }
  }

  /// Replaces the columns from `first` on by these combinations of all.
  void transform(int first, const SmallMatrix& coefficients) {
    const int count = static_cast<int>(coefficients.cols());
    combine_columns(*dofs_, columns(0, size_), coefficients, spares(0, count));
    size_ = first + count;
    for (int i = first; i < size_; ++i) basis_[i].swap(spares_[i - first]);
  }

  /// False if they are not finite.
  bool orthonormalize_directions() {
    for (const double dependent : {1e-14, 1e-4}) {
      const int count = size_ - held_;
      if (count == 0) break;
      for (int i = 0; i < count; ++i) mass_->apply(basis_[held_ + i], spares_[i]);
      const SmallMatrix gram = symmetric_products(*dofs_, columns(0, size_), spares(0, count));
      if (!gram.allFinite()) return false;
      SmallMatrix scales = SmallMatrix::Zero(count, count);
      for (int i = 0; i < count; ++i) scales(i, i) = gram(held_ + i, i) > 0 ? 1 / std::sqrt(gram(held_ + i, i)) : 0;
      const SmallMatrix along = gram.topRows(held_) * scales;
      const SmallMatrix rest = scales * gram.bottomRows(count) * scales - along.transpose() * along;
      SmallMatrix apart(size_, count);
      apart.topRows(held_) = -along;
      apart.bottomRows(count) = scales;
      transform(held_, apart * orthonormal_combinations(spectrum_of(rest, dofs_->communicator()), dependent));
      for (Array<double>& direction : columns(held_, size_ - held_)) dofs_->zero_fixed(direction);
    }
    return true;
  }

  /// False if K's products are not finite.
  bool choose_schur_vectors() {
    for (int i = 0; i < size_; ++i) stiffness_->apply(basis_[i], spares_[i]);
    const SmallMatrix projected = all_products(*dofs_, columns(0, size_), spares(0, size_));
    if (!projected.allFinite()) return false;
    const GeneralSpectrum spectrum = general_spectrum_of(projected, dofs_->communicator());
    values_ = spectrum.values;
    const SmallMatrix schur = orthonormal_columns(spectrum.vectors.leftCols(std::min(width_, size_)));
    const int count = static_cast<int>(schur.cols());
    triangle_ = schur.transpose() * (projected * schur);

    SmallMatrix kept = SmallMatrix::Zero(size_, 2 * schur.cols());
    kept.leftCols(count) = schur;
    kept.bottomRightCorner(size_ - schur_count_, count) = schur.bottomRows(size_ - schur_count_);
    transform(0, orthonormal_columns(kept));
    schur_count_ = count;
    held_ = size_;
    return true;
  }

  /// Adds the preconditioned residuals as directions. True if those of the wanted values are small enough.
  bool add_corrections() {
    // The energy of a correction is about the error in the eigenvalue, and is less where the preconditioner is poor.
    constexpr double tolerance = 1e-10;
    const int count = schur_count_;
    for (int i = 0; i < count; ++i) mass_->apply(basis_[i], spares_[i]);
    combine_columns(*dofs_, spares(0, count), triangle_, spares(count, count));
    double scale = 0;
    double worst = 0;
    for (int i = 0; i < count; ++i) {
      Array<double>& residual = spares_[i];
      Array<double>& correction = basis_[size_++];
      stiffness_->apply(basis_[i], residual);
      add_multiple(residual, -1, spares_[count + i]);
      if (condensation_) condensation_->condense(residual);
      const double norm = std::sqrt(dofs_->dot(residual, residual));
      if (preconditioner_ && norm > 0) {
        preconditioner_->apply(residual, norm, correction);
      } else {
        correction.copy_from(residual);
      }
      if (condensation_) condensation_->extend(correction);
      if (i >= count_) continue;
      scale = std::max(scale, std::abs(values_[i]));
      const double energy = std::abs(dofs_->dot(residual, correction));
      if (!(energy <= worst)) worst = energy;
    }
    return worst <= tolerance * scale;
  }

  Operator<double>* stiffness_;
  Operator<double>* mass_;
  Preconditioner* preconditioner_;
  Condensation* condensation_;
  Dofs* dofs_;
  int count_;
  int width_;  ///< the most Schur vectors
  std::vector<Array<double>> basis_;
  std::vector<Array<double>> spares_;
  int schur_count_ = 0;
  int held_ = 0;  ///< the Schur vectors and their last steps
  int size_ = 0;
  std::vector<std::complex<double>> values_;
  SmallMatrix triangle_;  ///< K between the Schur vectors
};

}  // namespace

PartialSchur leftmost_eigenvalues(Operator<double>& stiffness, Operator<double>& mass, Preconditioner* preconditioner,
                                  int count, int max_iterations, Condensation* condensation) {
  return DavidsonSearch(stiffness, mass, preconditioner, condensation, count).run(max_iterations);
}

}  // namespace lobatto
