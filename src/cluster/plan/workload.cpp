#include "cluster/plan/workload.h"

#include <algorithm>
#include <cmath>

#include "basis/quadrature.h"
#include "solvers/multigrid.h"

namespace lobatto {

std::vector<int> Workload::levels() const {
  if (!may_be_multigrid(input.solver.preconditioner) || factor.degree == degree()) return {};
  const int lowest = std::max(factor.degree, 1);
  std::vector<int> degrees = multigrid_degrees(degree());
  std::erase_if(degrees, [&](int each) { return each <= lowest; });
  degrees.push_back(lowest);
  return degrees;
}

int Workload::assembled_degree() const {
  if (factor.degree > 0) return factor.degree;
  return input.solver.preconditioner == PreconditionerKind::amg ? degree() : levels().empty() ? 0 : 1;
}

LargeCount Workload::unknowns_of(const EntityCounts& entities, int degree) const {
  return needs().has_edge_elements ? entities.edge_unknowns(degree) : entities.nodes(degree);
}

LargeCount Workload::global_dofs(int degree) const { return components() * unknowns_of(counts, degree); }

double Workload::over_cells(const std::function<double(Shape)>& figure) const {
  double sum = 0;
  for (const Shape shape : all_shapes)
    if (const auto count = static_cast<double>(counts.cells(shape)); count > 0) sum += count * figure(shape);
  return fraction * sum;
}

double Workload::table(int degree) const {
  return over_cells([&](Shape shape) { return static_cast<double>(unknowns_of(EntityCounts(shape), degree)); });
}

double Workload::quadrature_points(int count) const {
  return over_cells([&](Shape shape) { return quadrature_with(shape, count).size(); });
}

double Workload::matrix_entries(int degree) const {
  // Inclusion and exclusion: the pairs of unknowns in each cell, minus those that faces count twice, and so on.
  LargeCount pairs = 0;
  for (const Shape shape : all_shapes) {
    const int sign = (counts.dimension() - dimension_of(shape)) % 2 == 0 ? 1 : -1;
    pairs += sign * counts[shape] * std::pow(unknowns_of(EntityCounts(shape), degree), 2);
  }
  return fraction * static_cast<double>(pairs) * components() * components();
}

}  // namespace lobatto
