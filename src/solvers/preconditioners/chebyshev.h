#pragma once

#include <memory>

#include "operators/operator.h"
#include "solvers/preconditioners/block_inverse.h"
#include "solvers/preconditioners/smoother.h"

namespace lobatto {

/// Smooths with a Chebyshev polynomial in D⁻¹ A. Everything is collective.
template <class Real>
class Chebyshev final : public Smoother<Real> {
 public:
  /// `steps` is the number of times that smooth() applies the operator. It damps the eigenvalues from the largest down
  /// to that over `range`. D is that of PointInverse, unless another is given. Starts compiling.
  Chebyshev(const Form& form, int steps, double range = 15, std::unique_ptr<BlockInverse<Real>> inverse = nullptr);

  void prepare(int lanczos_steps) override;
  void smooth_from_zero(const Array<Real>& b, Array<Real>& x) override;
  void smooth(const Array<Real>& b, Array<Real>& x) override;
  const Array<Real>& residual(const Array<Real>& b, const Array<Real>& x) override;

 private:
  void step(const Array<Real>& b, Array<Real>& x, double momentum, double length, bool reads_previous);
  void continue_from(int first_step, bool previous_is_zero, const Array<Real>& b, Array<Real>& x);

  Operator<Real> matrix_;
  std::unique_ptr<BlockInverse<Real>> inverse_;
  int steps_;
  double range_;
  double centre_ = 0;  ///< of the eigenvalues that are damped
  double radius_ = 0;
  Array<Real> previous_;
  Array<Real> product_;
};

}  // namespace lobatto
