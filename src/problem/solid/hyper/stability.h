#pragma once

#include <functional>
#include <optional>

#include "solvers/linear_solver.h"

namespace lobatto {

/// What becomes of a small disturbance of an equilibrium: it stays small, grows steadily, or grows as it oscillates.
enum class Stability { stable, diverges, flutters, undecided };

/// Judges an equilibrium by its Jacobian K. It is stable if the symmetric part of K is positive definite, and where K
/// is symmetric only then. A follower load can leave it stable without that, as it does Beck's column, so the lowest
/// modes of K x = omega² M x then decide. Everything is collective.
class StabilityTest {
 public:
  /// `symmetric_part` is absent if K is symmetric. `mass` is called when first needed. Starts compiling.
  StabilityTest(Operator<double>& jacobian, const std::optional<Form>& symmetric_part, std::function<Form()> mass);

  /// `preconditioner` may be null. If it is too poor for `max_iterations`, nothing is decided.
  Stability judge(Preconditioner* preconditioner, int max_iterations);

 private:
  Operator<double>* jacobian_;
  std::optional<Operator<double>> symmetric_part_;
  std::function<Form()> mass_form_;
  std::optional<Operator<double>> mass_;
};

}  // namespace lobatto
