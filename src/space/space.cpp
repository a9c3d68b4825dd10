#include "space/space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/large_vector.h"
#include "base/phase.h"
#include "mesh/topology/node_numbers.h"
#include "space/first_entries.h"
#include "space/numbering.h"
#include "space/numbering_halo.h"

namespace lobatto {
namespace {

/// Starts each shared node from `neutral` and takes in its copies by ascending rank, this rank's among them.
template <class T, class Operation>
void fold_copies(const Space& space, std::span<T> values, std::size_t components, T neutral, Operation operation) {
  const Communicator& communicator = space.mesh->communicator;
  const HaloPlan& halo = space.halo;
  const auto for_entries = [&](std::size_t begin, std::size_t end, auto action) {
    for (std::size_t entry = begin; entry < end; ++entry)
      for (std::size_t i = 0; i < components; ++i)
        action(values[halo.nodes[entry] * components + i], entry * components + i);
  };
  const std::size_t lower = halo.entries_below(communicator.rank());
  const std::size_t all = halo.nodes.size();

  std::vector<T> own(all * components);
  for_entries(0, all, [&](T& value, std::size_t at) { own[at] = value; });
  const std::vector<T> others = swap_with_neighbours(communicator, halo, own, static_cast<int>(components));
  const auto take_in = [&](T& value, std::size_t at) { value = operation(value, others[at]); };
  for_entries(0, all, [&](T& value, std::size_t) { value = neutral; });
  for_entries(0, lower, take_in);
  // In two passes, since a node has an entry for each neighbour and this rank's copy must count once.
  for_entries(0, all, [&](T& value, std::size_t at) { own[at] = operation(value, own[at]); });
  for_entries(0, all, [&](T& value, std::size_t at) { value = own[at]; });
  for_entries(lower, all, take_in);
}

/// A weighted mean of a cell's geometry nodes. It is taken relative to the heaviest, so that a coordinate that is the
/// same all over a face comes out exactly.
class Blend {
 public:
  explicit Blend(std::span<const double> weights)
      : heaviest_(std::max_element(weights.begin(), weights.end()) - weights.begin()) {
    for (std::size_t node = 0; node < weights.size(); ++node)
      if (node != heaviest_ && weights[node] != 0) others_.emplace_back(node, weights[node]);
  }

  Point operator()(const Point* nodes) const {
    const Point& origin = nodes[heaviest_];
    Point shift{};
    for (const auto& [node, weight] : others_)
      for (int i = 0; i < 3; ++i) shift[i] += weight * (nodes[node][i] - origin[i]);
    return {origin[0] + shift[0], origin[1] + shift[1], origin[2] + shift[2]};
  }

 private:
  std::size_t heaviest_;
  std::vector<std::pair<std::size_t, double>> others_;
};

}  // namespace

int HaloPlan::entries_below(int rank) const {
  return offsets[std::lower_bound(ranks.begin(), ranks.end(), rank) - ranks.begin()];
}

Space make_space(const Mesh& mesh, int degree) {
  const Phase phase("NumberNodes");
  return make_space(mesh, degree, [degree](Shape shape) { return node_layout(shape, degree); });
}

Space make_space(const Mesh& mesh, int degree, const std::function<NodeLayout(Shape)>& layout_of, Periods periods) {
  Space space;
  space.mesh = &mesh;
  space.degree = degree;
  std::vector<NodeLayout> layouts;
  mesh.communicator.together([&] {
    for (const CellBlock& block : mesh.blocks) layouts.push_back(layout_of(block.shape));
    NodeNumbers numbers = number_nodes(mesh, layouts, degree);
    space.interior_count = numbers.interior_count;
    space.count = numbers.count;
    space.cell_nodes = std::move(numbers.of_cells);
    if (periods == Periods::joined) join_periodic_nodes(space, layouts);
  });
  space.halo = find_shared_nodes(space, layouts, periods);
  assign_owners(space);
  return space;
}

void renumber(Space& space, const std::vector<std::int32_t>& numbers) {
  const auto replace = [&numbers, first = space.interior_count](std::vector<std::int32_t>& nodes) {
    for_each_index(std::ssize(nodes), 1 << 16, [&](std::int64_t i) {
      if (nodes[i] >= first) nodes[i] = numbers[nodes[i] - first];
    });
  };
  replace(space.halo.nodes);
  for (std::vector<std::int32_t>& nodes : space.cell_nodes) replace(nodes);
}

template <class T>
void combine_shared(const Space& space, std::span<T> values, Combine how, int components) {
  using Limits = std::numeric_limits<T>;
  const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T lowest = Limits::has_infinity ? -highest : Limits::lowest();
  // The comparisons are written so that a NaN in any copy comes out.
  switch (how) {
    case Combine::sum: return fold_copies(space, values, components, T{0}, [](T a, T b) { return a + b; });
    case Combine::max:
      return fold_copies(space, values, components, lowest, [](T a, T b) { return a >= b || std::isnan(a) ? a : b; });
    case Combine::min:
      return fold_copies(space, values, components, highest, [](T a, T b) { return a <= b || std::isnan(a) ? a : b; });
  }
}

template void combine_shared(const Space&, std::span<double>, Combine, int);
template void combine_shared(const Space&, std::span<std::int32_t>, Combine, int);
template void combine_shared(const Space&, std::span<std::int64_t>, Combine, int);

std::vector<Point> node_coordinates(const Space& space) {
  std::vector<Point> points = large_vector<Point>(space.count);
  FirstEntries firsts(space.count);
  for (std::size_t index = 0; index < space.cell_nodes.size(); ++index) {
    const CellBlock& block = space.mesh->blocks[index];
    const Element& element = lagrange_element(block.shape, space.degree);
    const Element& geometry = lagrange_element(block.shape, block.order);
    const std::vector<double> table = geometry.tabulate(element.nodes()).values;
    const std::size_t controls = geometry.size();
    std::vector<Blend> blends;
    for (std::size_t start = 0; start < table.size(); start += controls)
      blends.emplace_back(std::span(table).subspan(start, controls));
    const std::vector<std::int32_t>& nodes = space.cell_nodes[index];
    firsts.for_each(
        std::ssize(nodes), [&](std::int64_t entry) { return nodes[entry]; },
        [&](std::int64_t entry) {
          points[nodes[entry]] = blends[entry % blends.size()](&block.coordinates[entry / blends.size() * controls]);
        });
  }
  return points;
}

}  // namespace lobatto
