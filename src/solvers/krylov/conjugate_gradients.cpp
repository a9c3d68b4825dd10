#include "solvers/krylov/conjugate_gradients.h"

#include <cmath>

#include "kernels/loops/krylov.h"

namespace lobatto {

ConjugateGradients::ConjugateGradients(Operator<double>& matrix, Preconditioner* preconditioner)
    : matrix_(&matrix),
      preconditioner_(preconditioner),
      direction_(matrix.test().zeros<double>()),
      product_(matrix.test().zeros<double>()) {}

void ConjugateGradients::restart(double norm) {
  norm_ = norm;
  energy_ = 0;
}

template <class Real>
double ConjugateGradients::turn_towards(double factor, const Array<Real>& unscaled, const Array<double>& r) {
  const Dofs& dofs = matrix_->test();
  double rho = norm_ * norm_;
  double beta = rho / rho_;
  if (preconditioner_) {
    const auto dots =
        dofs.sum(dofs.owned_size(), kernels::TwoDots<Real>{{}, factor, unscaled.data(), r.data(), product_.data()});
    rho = dots[0];
    beta = -dots[1] / energy_;
  }
  dofs.device().for_each(dofs.size(), kernels::NextDirection<Real>{
                                          {}, direction_.data(), factor, unscaled.data(), energy_ == 0 ? 0 : beta});
  return rho;
}

double ConjugateGradients::next_direction(const Array<double>& r) {
  if (!preconditioner_) return turn_towards(1, r, r);
  if (const Array<float>* rounded = preconditioner_->apply_in_fp32(r, norm_)) return turn_towards(norm_, *rounded, r);
  if (preconditioned_.size() != r.size() || r.size() == 0) preconditioned_ = matrix_->test().zeros<double>();
  preconditioner_->apply(r, norm_, preconditioned_);
  return turn_towards(1, preconditioned_, r);
}

bool ConjugateGradients::iterate(Array<double>& x, Array<double>& r) {
  const Dofs& dofs = matrix_->test();
  const double rho = next_direction(r);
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
