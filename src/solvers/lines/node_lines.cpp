#include "solvers/lines/node_lines.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/exchange.h"
#include "basis/element.h"

namespace lobatto::lines {
namespace {

/// Joins items into chains. A link that would make a branch is refused.
class Chains {
 public:
  explicit Chains(std::size_t count) : neighbours_(count, {-1, -1}) {}

  void link(int a, int b) {
    std::array<int, 2>&of_a = neighbours_[a], &of_b = neighbours_[b];
    if (a == b || of_a[0] == b || of_a[1] >= 0 || of_b[1] >= 0) return;
    of_a[of_a[0] < 0 ? 0 : 1] = b;
    of_b[of_b[0] < 0 ? 0 : 1] = a;
  }

  /// A ring is cut open.
  NodeLines lines() const {
    NodeLines all;
    all.nodes.reserve(neighbours_.size());
    std::vector<char> is_taken(neighbours_.size());
    for (const bool rings : {false, true})
      for (int first = 0; first < std::ssize(neighbours_); ++first) {
        if (is_taken[first] != 0 || (!rings && neighbours_[first][1] >= 0)) continue;
        for (int item = first, before = -1; item >= 0 && std::exchange(is_taken[item], 1) == 0;) {
          all.nodes.push_back(item);
          before = std::exchange(item, neighbours_[item][neighbours_[item][0] == before ? 1 : 0]);
        }
        all.offsets.push_back(static_cast<int>(all.nodes.size()));
      }
    return all;
  }

 private:
  std::vector<std::array<int, 2>> neighbours_;
};

/// The places of an element's nodes in its lattice.
std::vector<std::array<int, 3>> lattice_of(Shape shape, int degree) {
  const int dimension = dimension_of(shape);
  const auto is_inside = [&](int x, int y, int z) {
    if (shape == Shape::pyramid) return std::max(x, y) + z <= degree;
    return is_tensor(shape) || x + y + (shape == Shape::tetrahedron ? z : 0) <= degree;
  };
  std::vector<std::array<int, 3>> places;
  for (int z = 0; z <= (dimension > 2 ? degree : 0); ++z)
    for (int y = 0; y <= (dimension > 1 ? degree : 0); ++y)
      for (int x = 0; x <= degree; ++x)
        if (is_inside(x, y, z)) places.push_back({x, y, z});
  return places;
}

/// [direction]: the pairs of an element's nodes that are one step apart along it.
std::vector<std::vector<std::array<int, 2>>> steps_of(Shape shape, int degree) {
  const std::vector<std::array<int, 3>> places = lattice_of(shape, degree);
  std::map<std::array<int, 3>, int> node_at;
  for (int node = 0; node < std::ssize(places); ++node) node_at[places[node]] = node;
  std::vector<std::vector<std::array<int, 2>>> steps;
  for (const auto& [x, y, z] : edge_directions(shape)) {
    steps.emplace_back();
    for (int node = 0; node < std::ssize(places); ++node)
      if (const auto next = node_at.find({places[node][0] + x, places[node][1] + y, places[node][2] + z});
          next != node_at.end())
        steps.back().push_back({node, next->second});
  }
  return steps;
}

NodeLines local_lines(const Space& space, const ThinCells& thin) {
  Chains chains(space.count);
  for (const bool very : {true, false})
    for (std::size_t block = 0; block < thin.size(); ++block) {
      const Shape shape = space.mesh->blocks[block].shape;
      const auto steps = steps_of(shape, space.degree);
      const std::size_t width = lagrange_element(shape, space.degree).size();
      for (std::size_t cell = 0; cell < thin[block].size(); ++cell) {
        const auto [direction, is_very_thin] = thin[block][cell];
        if (direction < 0 || is_very_thin != very) continue;
        const int* nodes = &space.cell_nodes[block][cell * width];
        for (const auto& [a, b] : steps[direction]) chains.link(nodes[a], nodes[b]);
      }
    }
  return chains.lines();
}

std::span<const int> nodes_of(const NodeLines& all, int line) {
  return std::span(all.nodes).subspan(all.offsets[line], all.length(line));
}

constexpr std::int64_t unshared = std::numeric_limits<std::int64_t>::max();

/// For each node of a line that has a shared node: the least global number on all ranks' lines that are joined to it.
std::vector<std::int64_t> labels_of(const Space& space, const NodeLines& local) {
  std::vector<std::int64_t> labels(space.count, unshared);
  for (const int node : space.halo.nodes) labels[node] = space.global_number(node);
  std::vector<int> reaching;
  for (int line = 0; line < local.count(); ++line)
    if (std::ranges::any_of(nodes_of(local, line), [&](int node) { return labels[node] != unshared; }))
      reaching.push_back(line);
  for (bool has_changed = true; has_changed; has_changed = space.mesh->communicator.any(has_changed)) {
    has_changed = false;
    combine_shared(space, std::span(labels), Combine::min);
    for (const int line : reaching) {
      std::int64_t least = unshared;
      for (const int node : nodes_of(local, line)) least = std::min(least, labels[node]);
      for (const int node : nodes_of(local, line))
        has_changed = std::exchange(labels[node], least) != least || has_changed;
    }
  }
  return labels;
}

/// Two neighbours on one rank's line, or its first node twice.
struct SharedLink {
  std::int64_t label, from, to, rank;
};

/// Calls visit(links) for each run of one label.
template <class Visit>
void for_each_label(std::vector<SharedLink> links, const Visit& visit) {
  std::ranges::stable_sort(links, {}, &SharedLink::label);
  for (auto first = links.begin(); first != links.end();) {
    const auto end = std::ranges::upper_bound(first, links.end(), first->label, {}, &SharedLink::label);
    visit(std::span<const SharedLink>(first, end));
    first = end;
  }
}

/// The links are by ascending rank.
std::vector<int> ranks_of(std::span<const SharedLink> links) {
  std::vector<int> ranks;
  for (const SharedLink& link : links)
    if (ranks.empty() || ranks.back() != link.rank) ranks.push_back(static_cast<int>(link.rank));
  return ranks;
}

/// Every rank that has sent a link of some label gets all of that label, in the same order.
std::vector<SharedLink> pool(Mail<SharedLink> own, const Communicator& communicator) {
  Mail<SharedLink> replies;
  for_each_label(deliver(communicator, std::move(own)), [&](std::span<const SharedLink> links) {
    for (const int rank : ranks_of(links)) replies[rank].insert(replies[rank].end(), links.begin(), links.end());
  });
  return deliver(communicator, std::move(replies));
}

/// Appends the lines that some links make. `local_of` gives this rank's nodes by their global numbers.
void append_lines(std::span<const SharedLink> links, const std::unordered_map<std::int64_t, int>& local_of,
                  NodeLines& all) {
  std::vector<std::int64_t> globals;
  for (const SharedLink& link : links) globals.push_back(link.to);
  std::ranges::sort(globals);
  globals.erase(std::unique(globals.begin(), globals.end()), globals.end());
  const auto item = [&](std::int64_t global) {
    return static_cast<int>(std::ranges::lower_bound(globals, global) - globals.begin());
  };
  Chains chains(globals.size());
  for (const SharedLink& link : links) chains.link(item(link.from), item(link.to));
  const NodeLines joined = chains.lines();
  for (int line = 0; line < joined.count(); ++line) {
    for (const int each : nodes_of(joined, line)) {
      const auto found = local_of.find(globals[each]);
      all.nodes.push_back(found == local_of.end() ? -1 : found->second);
    }
    all.offsets.push_back(static_cast<int>(all.nodes.size()));
  }
}

}  // namespace

NodeLines find_lines(const Space& space, const ThinCells& thin) {
  const Communicator& communicator = space.mesh->communicator;
  NodeLines local = local_lines(space, thin);
  if (communicator.size() == 1) return local;

  const std::vector<std::int64_t> labels = labels_of(space, local);
  NodeLines all;
  Mail<SharedLink> links;
  std::unordered_map<std::int64_t, int> local_of;
  for (int line = 0; line < local.count(); ++line) {
    const std::span<const int> nodes = nodes_of(local, line);
    const std::int64_t label = labels[nodes[0]];
    if (label == unshared) {
      all.nodes.insert(all.nodes.end(), nodes.begin(), nodes.end());
      all.offsets.push_back(static_cast<int>(all.nodes.size()));
      continue;
    }
    for (int before = nodes[0]; const int node : nodes) {
      local_of[space.global_number(node)] = node;
      links[home_rank(label, communicator)].push_back(
          {label, space.global_number(std::exchange(before, node)), space.global_number(node), communicator.rank()});
    }
  }

  std::map<int, std::vector<int>> in_common;
  for_each_label(pool(std::move(links), communicator), [&](std::span<const SharedLink> joined) {
    const int first = all.count();
    append_lines(joined, local_of, all);
    for (const int rank : ranks_of(joined))
      for (int line = first; line < all.count() && rank != communicator.rank(); ++line) in_common[rank].push_back(line);
  });
  for (const auto& [rank, shared] : in_common) {
    all.shared.ranks.push_back(rank);
    all.shared.nodes.insert(all.shared.nodes.end(), shared.begin(), shared.end());
    all.shared.offsets.push_back(static_cast<int>(all.shared.nodes.size()));
  }
  return all;
}

}  // namespace lobatto::lines
