#include "physics/heat/fixed_values.h"

#include <algorithm>
#include <utility>

#include "model/sampling/branches.h"
#include "operators/sparse_vector.h"

namespace lobatto {
namespace {

/// Evaluates the fixed values as a load, with each fixed node that this rank owns as a cell of dimension 0.
SubOperator values_at_nodes(const HeatSpaces::Level& level, const std::shared_ptr<DeviceExpressions>& table) {
  const Space& space = level.dofs->space();
  Backend& backend = level.dofs->backend();
  const std::vector<Point> points = node_coordinates(space);
  std::vector<int> nodes;
  std::vector<double> origins_and_rows;
  for (std::size_t i = 0; i < level.fixed.nodes.size() && level.fixed.nodes[i] < space.owned_count; ++i) {
    const Point& at = points[nodes.emplace_back(level.fixed.nodes[i])];
    origins_and_rows.insert(origins_and_rows.end(), {at[0], at[1], at[2], static_cast<double>(level.fixed.entries[i])});
  }
  const int count = static_cast<int>(nodes.size());
  const Rule rule = gauss_rule(Shape::point, 1);
  const auto basis = make_basis(lagrange_element(Shape::point, 1), rule);
  const Binding offsets{discontinuous_restriction(backend.device(), count, 1), basis,
                        data_from_host(backend, [count] { return std::vector<double>(std::size_t{3} * count); })};
  const auto origins = data_from_host(backend, [data = std::move(origins_and_rows)] { return data; });
  SubOperator part{"the fixed temperatures",
                   std::make_shared<const CellSet>(
                       CellSet{space.mesh, 0, Shape::point, std::vector<int>(count), std::vector<int>(count), count}),
                   rule,
                   handle_of(kernels::Load<0>{{table->table(), 1}}),
                   {offsets, stored(origins), Binding{}},
                   {{std::make_shared<const Restriction>(Restriction{Array<int>(backend.device(), nodes), 1}), basis}}};
  part.law_memory = table;
  return part;
}

}  // namespace

FixedTemperatures::FixedTemperatures(const HeatModel& model, const HeatSpaces::Level& level)
    : model_(&model), level_(&level), values_(level.dofs->zeros<double>()) {
  std::vector<std::vector<Expression>> rows;
  for (const FixedValue& fixed : model.fixed) rows.push_back({fixed.value.minus(model.datum)});
  table_ = std::make_shared<DeviceExpressions>(level.dofs->device(), rows, 3);
  if (!table_->depends_on(kernels::variable_time)) return;
  has_sides_ = !model.contacts.empty() &&
               std::ranges::any_of(model.fixed, [](const FixedValue& one) { return may_jump_in_space(one.value); });
  if (!has_sides_) evaluation_.emplace(Form{nullptr, level.dofs, {values_at_nodes(level, table_)}}, Usage::once);
}

const Array<double>& FixedTemperatures::at(double time) {
  const std::optional<double> last = std::exchange(time_, time);
  if (has_sides_ && last != time) {
    const Space& space = level_->dofs->space();
    const FixedNodes fixed = fix_nodes(model_->fixed, space, time, level_->is_split);
    std::vector<double> rises(space.count);
    for (std::size_t i = 0; i < fixed.nodes.size(); ++i) rises[fixed.nodes[i]] = fixed.values[i] - model_->datum;
    values_.upload(rises);
  } else if (evaluation_ && last != time) {
    table_->set_variable(kernels::variable_time, time);
    evaluation_->apply_to_all_rows({}, values_);
  } else if (!last) {
    SparseVector{level_->fixed.nodes, level_->fixed.values}.add_to(*level_->dofs, values_);
  }
  return values_;
}

}  // namespace lobatto
