#include "run/accuracy/solve_cost.h"

#include <algorithm>
#include <cmath>

#include "model/case/spectral.h"

namespace lobatto {
namespace {

/// The work besides the set-up, as a number of steady linear solves.
double linear_solves_in(const Case& input, const Summary& solved) {
  const auto modes = static_cast<double>(solved.eigenvalues.size());
  const auto frequencies = static_cast<double>(solved.frequencies.size());
  if (input.analysis == Analysis::harmonic) return 4 * std::min(frequencies, 10.0) + frequencies / 2;
  if (finds_modes(input.analysis))
    return 1.5 * (modes + 3) + (input.analysis == Analysis::buckling || has_prestress(input) ? 10 : 0);
  const double steps = solved.solver.steps + solved.solver.rejected_steps, iterations = solved.solver.newton_iterations;
  // The two stages of a time step reuse their matrix and start from a good guess.
  if (input.analysis == Analysis::transient) return 0.3 * steps + 0.7 * std::max(iterations - 2 * steps, 0.0);
  return std::max(iterations, 1.0);
}

}  // namespace

double seconds_to_solve(const Case& input, const Summary& solved, SolveChange change) {
  // Measured on the validation cases, in seconds.
  constexpr double to_start = 3e-3, to_set_up_unknown = 2e-6, to_solve_unknown = 0.5e-6, to_begin_step = 3e-5;
  const int dimension = solved.mesh.dimension;
  const double degree = input.degree.value + change.degrees;
  const double unknowns =
      static_cast<double>(solved.dofs) * change.cells * std::pow(degree / input.degree.value, dimension);
  const double density = std::pow(std::max(degree / 4, 1.0), dimension - 1);  // of the matrix of a cell
  const double solves = linear_solves_in(input, solved) * change.steps;
  return to_start + unknowns * density * (to_set_up_unknown + to_solve_unknown * dimension * solves) +
         to_begin_step * solved.solver.steps * change.steps;
}

}  // namespace lobatto
