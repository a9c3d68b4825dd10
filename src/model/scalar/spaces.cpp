#include "model/scalar/spaces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/text.h"
#include "mesh/groups.h"
#include "model/sampling/checked_value.h"
#include "model/scalar/tie_resistances.h"
#include "operators/links.h"
#include "operators/sparse_vector.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

bool has_member_in_seam(const Group& group, const SplitSpace& split) {
  const std::vector<bool> is_split = split.split_nodes();
  for (const Batch& batch : batches_of(*split.space.mesh, group.dimension, group.members)) {
    const ClosureNodes nodes(batch, split.space);
    for (const int cell : batch.cells) {
      int node = 0;
      while (node < nodes.size() && is_split[nodes(cell, node)]) ++node;
      if (node == nodes.size()) return true;
    }
  }
  return false;
}

/// Refuses a fixed curve or point that lies in a contact. It is named through one of its cells, so only an arbitrary
/// side would be fixed.
void check_sides_are_clear(const ScalarModel& model, const SplitSpace& split) {
  const Mesh& mesh = *model.mesh;
  for (const FixedValue& fixed : model.fixed)
    for (const Group* group : fixed.groups)
      if (group->dimension < mesh.dimension - 1 && mesh.communicator.any(has_member_in_seam(*group, split)))
        throw input_error(fixed.value.place(),
                          fmt::format("{} lies in faces with a resistance, where the {} has two values",
                                      in_quotes(label_of(*group)), model.words.unknown),
                          fmt::format("Fix the {} of faces on one side, or on both.", model.words.unknown));
}

Array<double> as_unknowns(const Dofs& dofs, Array<double> values) {
  if (!dofs.links()) return values;
  values_to_unknowns(dofs, values);
  SparseVector zeros;
  std::ranges::set_intersection(dofs.links()->given->slaves(), dofs.fixed(), std::back_inserter(zeros.entries));
  zeros.values.resize(zeros.entries.size());
  zeros.overwrite_in(dofs, values);
  return values;
}

}  // namespace

const ScalarSpaces::Level& ScalarSpaces::at(int degree) {
  if (const auto known = levels_.find(degree); known != levels_.end()) return known->second;
  const auto split = shared_split_space(*model_->mesh, degree, seams_);
  if (levels_.empty() && !model_->contacts.empty()) check_sides_are_clear(*model_, *split);
  std::vector<bool> is_split = model_->contacts.empty() ? std::vector<bool>() : split->split_nodes();
  FixedNodes fixed = fix_nodes(model_->fixed, split->space, 0, is_split);
  for (double& value : fixed.values) value -= model_->datum;
  auto dofs = std::make_shared<Dofs>(*backend_, std::shared_ptr<const Space>(split, &split->space), 1, fixed.nodes);
  auto jumps = tie_unknowns(*model_, *dofs);
  return levels_[degree] = {split, std::move(is_split), std::move(fixed), std::move(dofs), std::move(jumps)};
}

Binding ScalarSpaces::field_across(const Dofs& dofs, const CellSet& faces, const Rule& rule) const {
  const SplitSpace& split = *levels_.at(dofs.space().degree).split;
  if (&split.space != &dofs.space()) throw std::logic_error("contact needs a space that is split");
  return {restriction_across(dofs.device(), split, faces),
          make_basis(lagrange_element(faces.shape, split.space.degree), rule)};
}

std::shared_ptr<const Restriction> restriction_across(Device& device, const SplitSpace& split, const CellSet& faces) {
  const int count = lagrange_element(faces.shape, split.space.degree).size();
  std::vector<int> nodes;
  for (int member = 0; member < faces.size(); ++member) {
    const std::int32_t* first = split.nodes_across({faces.block, faces.cells[member], faces.faces[member]});
    nodes.insert(nodes.end(), first, first + count);
  }
  return std::make_shared<const Restriction>(Restriction{Array<int>(device, nodes), count});
}

Array<double> nodal_values_of(const Expression& expression, Dofs& dofs, const std::vector<bool>& is_split) {
  const Space& space = dofs.space();
  dofs.backend().prepare();  // compiles the kernels, since this may be the first use of the device
  if (expression.is_constant())
    return as_unknowns(dofs, {dofs.device(), std::vector<double>(space.count, expression({}))});
  const std::vector<Point> points = node_coordinates(space);
  std::vector<double> values(space.count, -HUGE_VAL);
  // A given field is read cell by cell.
  const bool by_cells = !expression.given_fields().empty();
  const auto has_sides = [&](std::int32_t node) { return by_cells || (!is_split.empty() && is_split[node]); };
  dofs.communicator().together([&] {
    for (int node = 0; node < space.owned_count; ++node)
      if (!has_sides(node)) values[node] = finite_value(expression, *space.mesh, points[node]);
    if (by_cells || !is_split.empty())
      raise_values(expression, cell_batches(*space.mesh), space, 0, is_split, has_sides, values);
  });
  if (by_cells || dofs.communicator().any(!is_split.empty())) combine_shared(space, std::span(values), Combine::max);
  Array<double> vector(dofs.device(), values);
  dofs.spread_owned(vector);
  return as_unknowns(dofs, std::move(vector));
}

int scalar_level_points(const Mesh& mesh, int degree, int max_points, bool has_mass_term) {
  // On other shapes than tensor ones, one point fewer would leave a mass term singular.
  const bool all_tensor = std::all_of(mesh.blocks.begin(), mesh.blocks.end(),
                                      [](const CellBlock& block) { return is_tensor(block.shape); });
  return std::min(max_points, degree + (has_mass_term && !all_tensor ? 2 : 1));
}

}  // namespace lobatto
