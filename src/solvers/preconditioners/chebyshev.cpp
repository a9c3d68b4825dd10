#include "solvers/preconditioners/chebyshev.h"

#include <utility>

#include "solvers/preconditioners/lanczos.h"
#include "solvers/preconditioners/point_inverse.h"

namespace lobatto {

template <class Real>
Chebyshev<Real>::Chebyshev(const Form& form, int steps, double range, std::unique_ptr<BlockInverse<Real>> inverse)
    : matrix_(form),
      inverse_(inverse ? std::move(inverse) : std::make_unique<PointInverse<Real>>(form)),
      steps_(steps),
      range_(range) {}

template <class Real>
void Chebyshev<Real>::prepare(int lanczos_steps) {
  Dofs& dofs = matrix_.test();
  inverse_->prepare();
  matrix_.prepare();  // while the diagonal still holds the FP64 data that this may round
  inverse_->release_form();

  const double highest = 1.1 * largest_eigenvalue(matrix_, *inverse_, lanczos_steps);
  const double lowest = highest / range_;
  centre_ = (highest + lowest) / 2;
  radius_ = (highest - lowest) / 2;
  previous_ = Array<Real>(dofs.device(), dofs.size());
  product_ = Array<Real>(dofs.device(), dofs.size());
}

template <class Real>
void Chebyshev<Real>::step(const Array<Real>& b, Array<Real>& x, double momentum, double length, bool reads_previous) {
  matrix_.apply_to_all_rows(x, product_);  // the inverse is 0 in the fixed ones
  inverse_->step({static_cast<Real>(momentum), static_cast<Real>(length), reads_previous}, b, product_, x, previous_);
  x.swap(previous_);
}

template <class Real>
void Chebyshev<Real>::continue_from(int first_step, bool previous_is_zero, const Array<Real>& b, Array<Real>& x) {
  double rho = radius_ / centre_;
  for (int k = first_step; k < steps_; ++k) {
    const double next_rho = 1 / (2 * centre_ / radius_ - rho);
    step(b, x, rho * next_rho, 2 * next_rho / radius_, k > first_step || !previous_is_zero);
    rho = next_rho;
  }
}

template <class Real>
void Chebyshev<Real>::smooth_from_zero(const Array<Real>& b, Array<Real>& x) {
  inverse_->apply(1 / centre_, b, x);
  continue_from(1, true, b, x);
}

template <class Real>
void Chebyshev<Real>::smooth(const Array<Real>& b, Array<Real>& x) {
  step(b, x, 0, 1 / centre_, false);
  continue_from(1, false, b, x);
}

template <class Real>
const Array<Real>& Chebyshev<Real>::residual(const Array<Real>& b, const Array<Real>& x) {
  matrix_.apply(x, product_);
  x.device().for_each(x.size(), kernels::Combine<Real>{{}, 1, b.data(), -1, product_.data()});
  return product_;
}

template class Chebyshev<double>;
template class Chebyshev<float>;

}  // namespace lobatto
