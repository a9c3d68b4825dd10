#include "mesh/space.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/numbering.h"
#include "mesh/numbering_halo.h"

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

}  // namespace

int HaloPlan::entries_below(int rank) const {
  return offsets[std::lower_bound(ranks.begin(), ranks.end(), rank) - ranks.begin()];
}

Space make_space(const Mesh& mesh, int degree) {
  Space space;
  space.mesh = &mesh;
  space.degree = degree;
  std::vector<NodeLayout> layouts;
  mesh.communicator.together([&] {
    for (const CellBlock& block : mesh.blocks) layouts.push_back(node_layout(block.shape, degree));
    number_local_nodes(space, layouts);
  });
  space.halo = find_shared_nodes(space, layouts);
  assign_owners(space);
  return space;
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
  std::vector<Point> points(space.count);
  std::vector<bool> placed(space.count);
  for (std::size_t index = 0; index < space.cell_nodes.size(); ++index) {
    const CellBlock& block = space.mesh->blocks[index];
    const Element& element = lagrange_element(block.shape, space.degree);
    const Element& geometry = lagrange_element(block.shape, block.order);
    const std::vector<double> weights = geometry.tabulate(element.nodes()).values;
    const std::size_t nodes = element.size();
    const std::size_t controls = geometry.size();
    for (std::size_t cell = 0; cell < static_cast<std::size_t>(block.count); ++cell) {
      for (std::size_t local = 0; local < nodes; ++local) {
        const std::int32_t node = space.cell_nodes[index][cell * nodes + local];
        if (placed[node]) continue;
        placed[node] = true;
        Point point{};
        for (std::size_t control = 0; control < controls; ++control)
          for (int i = 0; i < 3; ++i)
            point[i] += weights[local * controls + control] * block.coordinates[cell * controls + control][i];
        points[node] = point;
      }
    }
  }
  return points;
}

}  // namespace lobatto
