#pragma once

#include <optional>

#include "operators/diagonal.h"
#include "solvers/smoother.h"

namespace lobatto {

/// Smooths with a Chebyshev polynomial in D⁻¹ A. Everything is collective.
template <class Real>
class Chebyshev final : public Smoother<Real> {
 public:
  /// `steps` is the number of times that smooth() applies the operator. Starts compiling.
  Chebyshev(const Form& form, int steps);

  void prepare(int lanczos_steps) override;
  void smooth_from_zero(const Array<Real>& b, Array<Real>& x) override;
  void smooth(const Array<Real>& b, Array<Real>& x) override;
  const Array<Real>& residual(const Array<Real>& b, const Array<Real>& x) override;

 private:
  template <bool reads_previous>
  void step(const Array<Real>& b, Array<Real>& x, double momentum, double length);
  void continue_from(int first_step, bool previous_is_zero, const Array<Real>& b, Array<Real>& x);

  Operator<Real> matrix_;
  std::optional<Diagonal> diagonal_;
  int steps_;
  double centre_ = 0;  ///< of the eigenvalues that are damped
  double radius_ = 0;
  Array<Real> inverse_diagonal_;
  Array<Real> previous_;
  Array<Real> product_;
};

}  // namespace lobatto
