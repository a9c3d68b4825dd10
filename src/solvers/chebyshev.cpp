#include "solvers/chebyshev.h"

#include "kernels/loops/smoothing.h"
#include "solvers/lanczos.h"
#include "solvers/preconditioner.h"

namespace lobatto {

template <class Real>
Chebyshev<Real>::Chebyshev(const Form& form, int steps) : matrix_(form), diagonal_(form), steps_(steps) {}

template <class Real>
void Chebyshev<Real>::prepare(int lanczos_steps) {
  Dofs& dofs = matrix_.test();
  inverse_diagonal_ = inverse_of<Real>(diagonal_->assemble(), dofs);
  matrix_.prepare();  // while the diagonal still holds the FP64 data that this may round
  diagonal_.reset();

  const double highest = 1.1 * largest_eigenvalue(matrix_, inverse_diagonal_, lanczos_steps);
  const double lowest = highest / 15;
  centre_ = (highest + lowest) / 2;
  radius_ = (highest - lowest) / 2;
  previous_ = Array<Real>(dofs.device(), dofs.size());
  product_ = Array<Real>(dofs.device(), dofs.size());
}

template <class Real>
template <bool reads_previous>
void Chebyshev<Real>::step(const Array<Real>& b, Array<Real>& x, double momentum, double length) {
  matrix_.apply_to_all_rows(x, product_);  // the inverse diagonal is 0 in the fixed ones
  x.device().for_each(x.size(), kernels::ChebyshevStep<Real, reads_previous>{{},
                                                                             previous_.data(),
                                                                             x.data(),
                                                                             product_.data(),
                                                                             b.data(),
                                                                             inverse_diagonal_.data(),
                                                                             static_cast<Real>(momentum),
                                                                             static_cast<Real>(length)});
  x.swap(previous_);
}

template <class Real>
void Chebyshev<Real>::continue_from(int first_step, bool previous_is_zero, const Array<Real>& b, Array<Real>& x) {
  double rho = radius_ / centre_;
  for (int k = first_step; k < steps_; ++k) {
    const double next_rho = 1 / (2 * centre_ / radius_ - rho);
    if (k == first_step && previous_is_zero) {
      step<false>(b, x, rho * next_rho, 2 * next_rho / radius_);
    } else {
      step<true>(b, x, rho * next_rho, 2 * next_rho / radius_);
    }
    rho = next_rho;
  }
}

template <class Real>
void Chebyshev<Real>::smooth_from_zero(const Array<Real>& b, Array<Real>& x) {
  x.device().for_each(x.size(), kernels::Precondition<Real>{
                                    {}, x.data(), static_cast<Real>(1 / centre_), inverse_diagonal_.data(), b.data()});
  continue_from(1, true, b, x);
}

template <class Real>
void Chebyshev<Real>::smooth(const Array<Real>& b, Array<Real>& x) {
  step<false>(b, x, 0, 1 / centre_);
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
