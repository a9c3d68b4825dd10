#include "physics/solid/path/stability.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solvers/eigen/definiteness.h"
#include "solvers/eigen/leftmost.h"

namespace lobatto {

StabilityTest::StabilityTest(Operator<double>& jacobian, const std::optional<Form>& symmetric_part, Masses masses,
                             const PressureBlocks* pressures)
    : jacobian_(&jacobian), mass_forms_(std::move(masses)), pressures_(pressures) {
  if (symmetric_part) symmetric_part_.emplace(*symmetric_part);
}

Stability StabilityTest::judge(Preconditioner* preconditioner, int max_iterations) {
  if (pressures_ == nullptr) return judge_condensed(preconditioner, max_iterations);
  for (int index = least_condensation_;; ++index) {
    condensation_ = make_condensation(*pressures_, index);
    const Stability found = judge_condensed(preconditioner, max_iterations << 2 * index);
    condensation_.reset();
    if (found == Stability::stable) least_condensation_ = index;
    if (found == Stability::stable || found == Stability::undecided || index + 1 == condensation_count) return found;
  }
}

Stability StabilityTest::judge_condensed(Preconditioner* preconditioner, int max_iterations) {
  switch (definiteness_of(symmetric_part_ ? *symmetric_part_ : *jacobian_, preconditioner, max_iterations,
                          condensation_.get())) {
    case Definiteness::positive: return Stability::stable;
    case Definiteness::undecided: return Stability::undecided;
    case Definiteness::indefinite: break;
  }
  if (!symmetric_part_) return Stability::diverges;

  if (masses_.empty())
    for (const Form& mass : mass_forms_()) masses_.emplace_back(mass);
  for (Operator<double>& mass : masses_) {
    // The first two modes of a beam flutter together, and in 3D each may be double.
    for (const int count : {4, 16}) {
      const Stability found = judge_by_modes(mass, count, preconditioner, max_iterations);
      if (found != Stability::may_flutter) return found;
    }
  }
  return Stability::may_flutter;
}

Stability StabilityTest::judge_by_modes(Operator<double>& mass, int count, Preconditioner* preconditioner,
                                        int max_iterations) {
  // With no damping, any follower load makes modes of nearly equal frequency grow, however slowly. A real body damps
  // that, so flutter counts only if it outgrows a damping ratio of 5%. The loss factor is twice that ratio.
  constexpr double loss_factor = 0.1;
  auto [values, modes] =
      leftmost_eigenvalues(*jacobian_, mass, preconditioner, count, max_iterations, condensation_.get());
  if (values.empty()) return Stability::undecided;
  const auto flutters = [](const std::complex<double>& value) {
    return std::abs(value.imag()) > loss_factor * std::abs(value.real());
  };
  if (values.front().real() <= 0 && !flutters(values.front())) return Stability::diverges;
  if (std::any_of(values.begin(), values.end(), flutters)) return Stability::flutters;
  const Definiteness rest =
      definiteness_beyond(modes, mass, *symmetric_part_, preconditioner, max_iterations, condensation_.get());
  if (rest == Definiteness::undecided) return Stability::undecided;
  return rest == Definiteness::positive ? Stability::stable : Stability::may_flutter;
}

}  // namespace lobatto
