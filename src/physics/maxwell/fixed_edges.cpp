#include "physics/maxwell/fixed_edges.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "base/large_vector.h"
#include "kernels/oriented.h"
#include "model/sampling/checked_value.h"
#include "model/sampling/mapped_points.h"
#include "operators/hanging_links.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

/// The unknowns that an edge space has on entities of one kind.
class ClosureEdges {
 public:
  ClosureEdges(const EntityKind& kind, const Space& edges)
      : element_(nedelec_element(kind.cell_block().shape, edges.degree)), cell_nodes_(edges.cell_nodes[kind.block]) {
    const std::vector<int>& closure = element_.lattice().closure(kind.dimension, kind.index);
    const auto has = [&](int node) { return std::find(closure.begin(), closure.end(), node) != closure.end(); };
    for (int i = 0; i < std::ssize(element_.segments()); ++i)
      if (has(element_.segments()[i].tail) && has(element_.segments()[i].head)) segments_.push_back(i);
  }

  int size() const { return static_cast<int>(segments_.size()); }
  Circulation circulation(int i) const { return element_.circulation(segments_[i]); }

  /// Calls visit(i, oriented entry) for those of the entity's segments that are unknowns.
  template <class Visit>
  void for_each(int cell, const Visit& visit) const {
    const std::size_t width = element_.size();
    const std::vector<int> entries = segment_nodes(element_, cell_nodes_.subspan(cell * width, width));
    for (int i = 0; i < size(); ++i)
      if (entries[segments_[i]] >= 0) visit(i, entries[segments_[i]]);
  }

 private:
  const NedelecElement& element_;
  std::span<const int> cell_nodes_;
  std::vector<int> segments_;
};

void mark_edges(const Space& edges, std::span<const Batch> batches, int mark, std::vector<std::int32_t>& marks) {
  for (const Batch& batch : batches) {
    const ClosureEdges closure(batch, edges);
    for (const int cell : batch.cells)
      closure.for_each(cell, [&](int /*i*/, int entry) { marks[kernels::node_of(entry)] = mark; });
  }
}

std::vector<int> marked_anywhere(const Space& space, const HangingNodes& hanging, std::vector<std::int32_t> marks) {
  combine_shared(space, std::span(marks), Combine::max);
  if (!space.mesh->hanging) return indices_where(space.count, [&](int node) { return marks[node] != 0; });
  std::vector<double> passed(marks.begin(), marks.end());
  hanging.absolute().pass_to_masters(passed);
  return indices_where(space.count, [&](int node) { return passed[node] > 0; });
}

/// Sets integrals[node] to the larger of itself and the integral of `value` along that edge. Cells that share an edge
/// may round its integral differently; the maximum makes the result independent of the partition.
void raise_integrals(const Batch& batch, const VectorExpression& value, const Space& edges,
                     const std::function<bool(int node)>& is_wanted, std::span<double> integrals) {
  const ClosureEdges closure(batch, edges);
  Circulation all;
  std::vector<std::size_t> starts{0};
  for (int i = 0; i < closure.size(); ++i) {
    const Circulation one = closure.circulation(i);
    all.points.insert(all.points.end(), one.points.begin(), one.points.end());
    all.tangents.insert(all.tangents.end(), one.tangents.begin(), one.tangents.end());
    starts.push_back(all.points.size());
  }
  MappedPoints map(cells_of(*batch.mesh, batch.block), all.points);
  for (const int cell : batch.cells) {
    const std::span<const Point> positions = map.positions(cell);
    const std::span<const Jacobian> jacobians = map.jacobians(cell);
    closure.for_each(cell, [&](int i, int entry) {
      if (!is_wanted(kernels::node_of(entry))) return;
      double sum = 0;
      for (std::size_t point = starts[i]; point < starts[i + 1]; ++point) {
        Point field{};
        for (int d = 0; d < 3; ++d) field[d] = finite_value(value[d], *batch.mesh, positions[point]);
        for (int d = 0; d < 3; ++d)
          sum += all.tangents[point][d] * dot(field, jacobians[point % jacobians.size()].tangents[d]);
      }
      double& integral = integrals[kernels::node_of(entry)];
      integral = std::max(integral, kernels::with_sign_of(entry, sum));
    });
  }
}

}  // namespace

std::vector<int> nodes_within(const Space& nodes, std::span<const Batch> batches) {
  std::vector<std::int32_t> marks = large_vector<std::int32_t>(nodes.count);
  for (const Batch& batch : batches) {
    const ClosureNodes closure(batch, nodes);
    for (const int cell : batch.cells)
      for (int node = 0; node < closure.size(); ++node) marks[closure(cell, node)] = 1;
  }
  return marked_anywhere(nodes, HangingNodes(nodes), std::move(marks));
}

std::vector<int> edges_within(const Space& edges, std::span<const Batch> batches) {
  std::vector<std::int32_t> marks = large_vector<std::int32_t>(edges.count);
  mark_edges(edges, batches, 1, marks);
  return marked_anywhere(edges, HangingNodes::of_edges(edges), std::move(marks));
}

std::shared_ptr<Dofs> potentials_zero_on(std::span<const Batch> batches, std::shared_ptr<const Space> nodes,
                                         Backend& backend) {
  std::vector<int> fixed = nodes_within(*nodes, batches);
  auto dofs = std::make_shared<Dofs>(backend, std::move(nodes), 1, std::move(fixed));
  link_hanging_nodes(*dofs);
  return dofs;
}

std::shared_ptr<Dofs> edges_zero_on(std::span<const Batch> batches, std::shared_ptr<const Space> edges,
                                    Backend& backend) {
  std::vector<int> fixed = edges_within(*edges, batches);
  auto dofs = std::make_shared<Dofs>(backend, std::move(edges), 1, std::move(fixed));
  link_nodes(*dofs, hanging_links(HangingNodes::of_edges(dofs->space()), dofs->space()));
  return dofs;
}

std::vector<double> tangential_values(const MaxwellModel& model, const Dofs& dofs) {
  const Space& edges = dofs.space();
  const std::vector<int>& fixed = dofs.fixed();
  const auto is_zero = [](const TangentialValue& given) {
    return std::all_of(given.value.begin(), given.value.end(), std::mem_fn(&Expression::is_zero));
  };
  std::vector<double> values(fixed.size());
  if (std::all_of(model.fixed.begin(), model.fixed.end(), is_zero)) return values;
  std::vector<std::int32_t> entry_of = large_vector<std::int32_t>(edges.count, -1);
  for (int entry = 0; entry < std::ssize(model.fixed); ++entry)
    mark_edges(edges, model.fixed[entry].faces, entry, entry_of);
  combine_shared(edges, std::span(entry_of), Combine::max);

  constexpr double unset = -std::numeric_limits<double>::infinity();
  std::vector<double> integrals = large_vector(edges.count, unset);
  model.mesh->communicator.together([&] {
    for (int entry = 0; entry < std::ssize(model.fixed); ++entry) {
      const TangentialValue& given = model.fixed[entry];
      if (is_zero(given)) continue;
      for (const Batch& batch : given.faces)
        raise_integrals(
            batch, given.value, edges, [&](int node) { return entry_of[node] == entry; }, integrals);
    }
  });
  combine_shared(edges, std::span(integrals), Combine::max);
  if (dofs.links())
    for (const int edge : dofs.links()->given->slaves()) integrals[edge] = unset;
  for (std::size_t i = 0; i < fixed.size(); ++i) values[i] = integrals[fixed[i]] == unset ? 0 : integrals[fixed[i]];
  return values;
}

}  // namespace lobatto
