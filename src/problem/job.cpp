#include "problem/job.h"

#include <fmt/core.h>

#include "basis/element.h"
#include "problem/heat/analyses.h"
#include "problem/maxwell/analyses.h"
#include "problem/modal/analyses.h"
#include "problem/points/fit.h"
#include "problem/quadrature_check.h"
#include "problem/solid/elastic.h"
#include "problem/solid/hyper/analysis.h"

namespace lobatto {
namespace {

void check_degree(const Located<int>& degree, const Mesh& mesh) {
  for (const CellBlock& block : mesh.blocks) {
    const int highest = max_degree(block.shape);
    if (degree.value <= highest) continue;
    throw input_error(degree.place,
                      fmt::format("degree {} is too high for the mesh's {} cells", degree.value, name_of(block.shape)),
                      fmt::format("Use a degree of at most {}, and mesh.refine for more accuracy.", highest));
  }
}

}  // namespace

void run_analysis(Job& job) {
  const Case& input = job.input;
  check_degree(input.degree, job.mesh);
  check_quadrature(input, job.mesh);
  job.backend.require_fixed_order(input.solver.deterministic);
  if (input.analysis == Analysis::fit) return run_fit(job);
  const bool is_modal = input.analysis == Analysis::modal;
  switch (input.physics) {
    case Physics::heat: return is_modal ? run_heat_modes(job) : run_heat(job);
    case Physics::elasticity: return is_modal ? run_solid_modes(job) : run_elasticity(job);
    case Physics::hyperelasticity: return run_hyperelasticity(job);
    case Physics::maxwell: return run_maxwell(job);
  }
}

}  // namespace lobatto
