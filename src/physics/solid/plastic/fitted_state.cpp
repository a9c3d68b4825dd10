#include "physics/solid/plastic/fitted_state.h"

#include <algorithm>
#include <numeric>

#include "base/threads.h"
#include "kernels/laws/plasticity.h"
#include "physics/solid/plastic/yielding_cells.h"

namespace lobatto {
namespace {

/// Whether the stress may differ from Hooke's even where nothing has yielded.
bool may_be_nearly_incompressible(const SolidMaterial& material, bool plane_stress) {
  if (plane_stress || !material.plasticity) return false;
  if (!material.poisson.is_constant()) return true;
  const kernels::ElasticModuli moduli = kernels::elastic_moduli(1, material.poisson({}), false);
  return moduli.thermal / 3 > kernels::stiffest_yielding_bulk * moduli.mu;
}

/// Appends the polynomials of some members to `fitted`, and gives their cells the new nodes.
void append_fits(const YieldingCells& set, std::span<const int> members, Space& space, Solution& fitted) {
  const Element& element = lagrange_element(set.cells().shape, space.degree);
  const std::vector<double> matrix = fitting_matrix(element, set.points());
  const std::vector<double> history = set.history().download(members), stress = set.stress().download(members);
  const Index nodes = element.size(), points = set.points().size(), size = set.stress().width();
  const Index width = fitted.components, first = std::ssize(fitted.values) / width;
  fitted.values.resize((first + std::ssize(members) * nodes) * width);
  for_each_index(std::ssize(members) * nodes, 1024, [&](Index index) {
    const Index member = index / nodes, node = index % nodes;
    space.cell_nodes[set.cells().block][set.cells().cells[members[member]] * nodes + node] =
        static_cast<int>(first + index);
    double* values = &fitted.values[(first + index) * width];
    values[fitted_presence] = 1;
    for (Index point = 0; point < points; ++point) {
      const double weight = matrix[node * points + point];
      const double* strain = &history[(member * points + point) * (size + kernels::history_scalars)];
      values[fitted_equivalent_strain] += weight * strain[size + kernels::history_equivalent];
      for (Index i = 0; i < size; ++i)
        values[fitted_stress + i] += weight * stress[(member * points + point) * size + i];
      for (Index i = 0; i < size && width > fitted_plastic_strain; ++i)
        values[fitted_plastic_strain + i] += weight * strain[i];
    }
  });
}

}  // namespace

std::shared_ptr<const Solution> fitted_state(const SolidModel& model, const std::deque<YieldingCells>& sets,
                                             int degree) {
  const bool fits_all = std::ranges::any_of(model.materials, [&](const SolidMaterial& material) {
    return may_be_nearly_incompressible(material, model.plane_stress);
  });
  std::vector<std::vector<int>> members;
  for (const YieldingCells& set : sets) {
    const PointArray& history = set.history();
    const int equivalent = set.stress().width() + kernels::history_equivalent;
    members.push_back(fits_all ? history.all_members() : history.members_with_positive(equivalent));
  }
  if (model.mesh->communicator.all(std::ranges::all_of(members, &std::vector<int>::empty))) return nullptr;

  const bool has_back_stress = std::ranges::any_of(model.materials, [](const SolidMaterial& material) {
    return material.plasticity && !material.plasticity->kinematic_hardening.is_zero();
  });
  const auto space = std::make_shared<Space>();
  space->mesh = model.mesh;
  space->degree = std::max(1, degree - 1);
  // All other cells have node 0 alone.
  for (const CellBlock& block : model.mesh->blocks)
    space->cell_nodes.emplace_back(Index{block.count} * lagrange_element(block.shape, space->degree).size());
  const auto fitted = std::make_shared<Solution>(Solution{space, fitted_plastic_strain + (has_back_stress ? 6 : 0)});
  fitted->values.resize(fitted->components);
  for (std::size_t i = 0; i < sets.size(); ++i) append_fits(sets[i], members[i], *space, *fitted);
  return fitted;
}

}  // namespace lobatto
