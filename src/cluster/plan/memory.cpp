#include "cluster/plan/memory.h"

#include <algorithm>
#include <cmath>

#include "basis/element.h"
#include "solvers/multigrid.h"

namespace lobatto {
namespace {

/// The largest rank's sum of figure(shape) over its cells.
template <class Figure>
double over_cells(const Workload& work, const Figure& figure) {
  double sum = 0;
  for (const Shape shape : all_shapes)
    if (const auto cells = static_cast<double>(work.census.cells(shape)); cells > 0) sum += cells * figure(shape);
  return work.share * sum;
}

double cell_nodes(const Workload& work, int degree) {
  return over_cells(work, [&](Shape shape) { return lagrange_element(shape, degree).size(); });
}

double local_dofs(const Workload& work, int degree) { return work.share * static_cast<double>(work.dofs(degree)); }

}  // namespace

int Workload::components() const {
  const bool is_solid = input.physics == Physics::elasticity || input.physics == Physics::hyperelasticity;
  return is_solid && input.analysis != Analysis::fit ? survey.space_dimension : 1;
}

LargeCount Workload::dofs(int degree) const {
  return input.physics == Physics::maxwell ? census.edge_unknowns(degree) : components() * census.nodes(degree);
}

double assembled_rows(const Workload& work) { return static_cast<double>(work.dofs(1)); }

double assembled_entries(const Workload& work) { return 27 * local_dofs(work, 1); }

double longest_table(const Workload& work) { return cell_nodes(work, work.input.degree.value); }

MemoryNeed predict_memory(const Workload& work) {
  const double device = 100 * local_dofs(work, work.input.degree.value) + 20 * assembled_entries(work);
  const double host = 50e6 + 4 * longest_table(work) + 60 * assembled_entries(work);
  return work.on_gpu ? MemoryNeed{host, device} : MemoryNeed{host + device, 0};
}

}  // namespace lobatto
