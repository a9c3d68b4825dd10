#include "problem/solid/hyper/stability.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solvers/eigen/definiteness.h"
#include "solvers/eigen/leftmost.h"

namespace lobatto {

StabilityTest::StabilityTest(Operator<double>& jacobian, const std::optional<Form>& symmetric_part,
                             std::function<Form()> mass)
    : jacobian_(&jacobian), mass_form_(std::move(mass)) {
  if (symmetric_part) symmetric_part_.emplace(*symmetric_part);
}

Stability StabilityTest::judge(Preconditioner* preconditioner, int max_iterations) {
  switch (definiteness_of(symmetric_part_ ? *symmetric_part_ : *jacobian_, preconditioner, max_iterations)) {
    case Definiteness::positive: return Stability::stable;
    case Definiteness::undecided: return Stability::undecided;
    case Definiteness::indefinite: break;
  }
  if (!symmetric_part_) return Stability::diverges;

  // The first two modes of a beam flutter together, and in 3D each may be double.
  constexpr int modes = 4;
  // With no damping, any follower load makes modes of nearly equal frequency grow, however slowly. A real body damps
  // that, so flutter counts only if it outgrows a damping ratio of 5%. This is twice that ratio.
  constexpr double loss_factor = 0.1;
  if (!mass_) mass_.emplace(mass_form_());
  const auto values = leftmost_eigenvalues(*jacobian_, *mass_, preconditioner, modes, max_iterations);
  if (values.empty()) return Stability::undecided;
  const auto flutters = [](const std::complex<double>& value) {
    return std::abs(value.imag()) > loss_factor * std::abs(value.real());
  };
  if (values.front().real() <= 0 && !flutters(values.front())) return Stability::diverges;
  return std::any_of(values.begin(), values.end(), flutters) ? Stability::flutters : Stability::stable;
}

}  // namespace lobatto
