#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "physics/solid/mixed/condensation.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// What becomes of a small disturbance of an equilibrium: it stays small, grows steadily (`diverges`), or grows as it
/// oscillates (`flutters`). `may_flutter` means that there are too many slow modes for the test to reach those that the
/// load acts on.
enum class Stability { stable, diverges, flutters, may_flutter, undecided };

/// Judges an equilibrium by its Jacobian K. It is stable if the symmetric part of K is positive definite; for a
/// symmetric K that is also necessary. Under a follower load it can be stable without that, as Beck's column is. The
/// lowest modes of K x = omega² M x then decide, provided that the symmetric part is positive definite on their
/// complement.
///
/// A soft part can have any number of modes below those that the load acts on. Its mass does not follow so fast a
/// vibration, so the test is then repeated with that part made light. All methods are collective.
class StabilityTest {
 public:
  /// Gives the true mass, then masses in which more and more of the softest materials are light.
  using Masses = std::function<std::vector<Form>()>;

  /// `symmetric_part` is absent if K is symmetric. `masses` is called when first needed. `pressures` are K's, or null
  /// if it has none. Starts compiling.
  StabilityTest(Operator<double>& jacobian, const std::optional<Form>& symmetric_part, Masses masses,
                const PressureBlocks* pressures);

  /// `preconditioner` may be null. If the test does not converge within `max_iterations`, the result is `undecided`.
  Stability judge(Preconditioner* preconditioner, int max_iterations);

 private:
  Stability judge_condensed(Preconditioner* preconditioner, int max_iterations);
  Stability judge_by_modes(Operator<double>& mass, int count, Preconditioner* preconditioner, int max_iterations);

  Operator<double>* jacobian_;
  std::optional<Operator<double>> symmetric_part_;
  Masses mass_forms_;
  std::deque<Operator<double>> masses_;
  const PressureBlocks* pressures_;
  std::unique_ptr<Condensation> condensation_;  ///< in use
  int least_condensation_ = 0;                  ///< the last that has shown a stable equilibrium
};

}  // namespace lobatto
