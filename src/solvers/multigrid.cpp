#include "solvers/multigrid.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/transfer.h"
#include "solvers/direct/factorised_cycle.h"
#include "solvers/lines/line_inverse.h"
#include "solvers/preconditioners/assembled_cycle.h"
#include "solvers/preconditioners/chebyshev.h"
#include "solvers/preconditioners/v_cycle.h"
#include "solvers/schwarz/schwarz.h"

namespace lobatto {
namespace {

/// The nodes of tetrahedra and pyramids couple ever more strongly as the degree rises. At degree 6, twice the steps
/// halve the iterations.
int steps_for_solid(const Dofs& dofs, const SmootherChoice& choice) {
  const std::vector<CellBlock>& blocks = dofs.space().mesh->blocks;
  const auto is_pointed = [](const CellBlock& block) {
    return block.shape == Shape::tetrahedron || block.shape == Shape::pyramid;
  };
  const int steps =
      std::any_of(blocks.begin(), blocks.end(), is_pointed) ? std::max(4, 2 * dofs.space().degree - 2) : 4;
  return static_cast<int>(std::lround(steps * choice.effort_for(dofs)));
}

template <class Real>
std::unique_ptr<Smoother<Real>> make_smoother(const Form& form, const SmootherChoice& choice) {
  if (choice.is_schwarz()) return std::make_unique<Schwarz<Real>>(form, choice.plan.schwarz_steps);
  std::unique_ptr<BlockInverse<Real>> inverse;
  if (choice.has_lines()) inverse = std::make_unique<LineInverse<Real>>(form, choice.thin_cells);
  if (!form.test->are_displacements()) return std::make_unique<Chebyshev<Real>>(form, 3, 15, std::move(inverse));
  const int steps = steps_for_solid(*form.test, choice);
  return std::make_unique<Chebyshev<Real>>(form, steps, 1.6 * steps * steps, std::move(inverse));
}

template <class Real>
std::unique_ptr<Preconditioner> make_cycle(const Form& finest, const CoarseForms& coarse_forms,
                                           const SmootherChoice& smoother, bool robust,
                                           const std::shared_ptr<const Factorisation>& coarsest) {
  auto cycle = std::make_unique<VCycle<Real>>(make_compact_transfer, robust ? 60 : 14);
  const int highest = finest.test->space().degree;
  const int lowest = coarsest ? coarsest->elimination.degree : 1;
  const auto level = [&](int degree) {
    return degree == highest && !smoother.is_schwarz() ? finest : coarse_forms(degree);
  };
  for (const int degree : multigrid_degrees(highest)) {
    if (degree <= lowest) break;
    const Form form = level(degree);
    cycle->add_level(form.test, make_smoother<Real>(form, smoother));
  }
  const Form form = level(lowest);
  if (coarsest) {
    cycle->add_coarsest(form.test, std::make_unique<FactorisedCycle<Real>>(form, coarsest, Usage::once));
  } else {
    cycle->add_coarsest(form.test, std::make_unique<AssembledCycle<Real>>(form, Usage::once));
  }
  return cycle;
}

}  // namespace

std::vector<int> multigrid_degrees(int degree) {
  std::vector<int> degrees{degree};
  while (degrees.back() > 1) degrees.push_back(degrees.back() == 3 ? 1 : (degrees.back() + 1) / 2);
  return degrees;
}

std::unique_ptr<Preconditioner> make_multigrid(const Form& form, const CoarseForms& coarse_forms, Precision precision,
                                               const SmootherChoice& smoother, bool robust,
                                               const std::shared_ptr<const Factorisation>& coarsest) {
  if (precision == Precision::fp32) return make_cycle<float>(form, coarse_forms, smoother, robust, coarsest);
  return make_cycle<double>(form, coarse_forms, smoother, robust, coarsest);
}

}  // namespace lobatto
