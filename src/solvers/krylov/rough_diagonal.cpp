#include "solvers/krylov/rough_diagonal.h"

#include <cmath>

#include "kernels/loops/krylov.h"

namespace lobatto {

RoughDiagonal::RoughDiagonal(const Dofs& dofs, Array<double> entries)
    : dofs_(&dofs), leading_bits_(dofs.device(), dofs.owned_size()) {
  dofs.zero_fixed_entries(entries);
  const auto [count, inverses, sizes] =
      dofs.sum(dofs.owned_size(), kernels::SummariseDiagonal{{}, leading_bits_.data(), entries.data()});
  harmonic_mean_ = count > 0 ? count / inverses : 0;
  mean_ = sizes / static_cast<double>(dofs.global_size());
}

double RoughDiagonal::norm_of_product(const Array<double>& x) const {
  return std::sqrt(dofs_->sum(dofs_->owned_size(), kernels::WeightedSquare{{}, leading_bits_.data(), x.data()})[0]);
}

}  // namespace lobatto
