#include "solvers/krylov/conjugate_gradients.h"

#include <cmath>

#include "kernels/loops/krylov.h"
#include "operators/vector_updates.h"

namespace lobatto {

ConjugateGradients::ConjugateGradients(Operator<double>& matrix, Preconditioner* preconditioner)
    : matrix_(&matrix),
      preconditioner_(preconditioner),
      direction_(matrix.test().zeros<double>()),
      product_(matrix.test().zeros<double>()) {
  if (preconditioner) preconditioned_ = matrix.test().zeros<double>();
}

void ConjugateGradients::restart(double norm) {
  norm_ = norm;
  energy_ = 0;
}

bool ConjugateGradients::iterate(Array<double>& x, Array<double>& r) {
  const Dofs& dofs = matrix_->test();
  double rho = norm_ * norm_;
  double beta = rho / rho_;
  if (preconditioner_) {
    preconditioner_->apply(r, norm_, preconditioned_);
    const auto dots =
        dofs.sum(dofs.owned_size(), kernels::TwoDots{{}, preconditioned_.data(), r.data(), product_.data()});
    rho = dots[0];
    beta = -dots[1] / energy_;
  }
  const Array<double>& z = preconditioner_ ? preconditioned_ : r;
  if (energy_ == 0) {
    direction_.copy_from(z);
  } else {
    blend(direction_, 1, z, beta);
  }

  matrix_->apply(direction_, product_);
  energy_ = dofs.dot(direction_, product_);
  rho_ = rho;
  if (!(rho > 0 && energy_ > 0 && std::isfinite(rho / energy_))) return false;
  norm_ = std::sqrt(
      dofs.sum(dofs.size(),
               kernels::ConjugateStep{
                   {}, x.data(), r.data(), direction_.data(), product_.data(), rho / energy_, dofs.owned_size()})[0]);
  return true;
}

}  // namespace lobatto
