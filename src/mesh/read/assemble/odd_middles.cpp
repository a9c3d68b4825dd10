#include <algorithm>
#include <map>

#include "mesh/geometry/vectors.h"
#include "mesh/read/assemble/steps.h"
#include "mesh/read/element_kind.h"

namespace lobatto::slices {
namespace {

struct NodeInSet {
  std::int64_t number = 0;
  int set = 0;

  auto operator<=>(const NodeInSet&) const = default;
};

std::span<const NodeInSet> sets_with(const std::vector<NodeInSet>& sorted, std::int64_t number) {
  const auto [first, end] =
      std::equal_range(sorted.begin(), sorted.end(), NodeInSet{number, 0},
                       [](const NodeInSet& a, const NodeInSet& b) { return a.number < b.number; });
  return {first, end};
}

/// The sets that have the nodes with these numbers; ascending. Collective.
std::vector<NodeInSet> sets_of_nodes(const MeshSlice& slice, const NumberIndex& wanted,
                                     const Communicator& communicator) {
  Mail<NodeInSet> listed;
  for (int set = 0; set < std::ssize(slice.node_sets); ++set)
    for (const std::int64_t number : slice.node_sets[set].nodes)
      listed[home_rank(number, communicator)].push_back({number, set});
  std::vector<NodeInSet> known = deliver(communicator, std::move(listed));
  std::sort(known.begin(), known.end());
  Mail<std::int64_t> questions;
  for (const std::int64_t number : wanted.numbers()) questions[home_rank(number, communicator)].push_back(number);
  Mail<NodeInSet> answers;
  for (const auto& [rank, numbers] : exchange_mail(communicator, std::move(questions)))
    for (const std::int64_t number : numbers)
      for (const NodeInSet& entry : sets_with(known, number)) answers[rank].push_back(entry);
  std::vector<NodeInSet> found = deliver(communicator, std::move(answers));
  std::sort(found.begin(), found.end());
  return found;
}

/// A node of a quadratic element that is not a vertex. The masks have a bit for each of the element's nodes.
struct MiddleNode {
  unsigned itself = 0;
  unsigned corners = 0;
  unsigned closure = 0;  ///< all the nodes of the edge, face or cell that it is the middle of
};

std::vector<MiddleNode> middle_nodes(const gmsh::ElementKind& kind) {
  const ReferenceCell& cell = reference_cell(kind.shape);
  std::vector<MiddleNode> middles;
  for (int dimension = 1; dimension <= dimension_of(kind.shape); ++dimension) {
    for (const SubEntity& entity : cell.entities[dimension]) {
      Point centre{};
      unsigned corners = 0;
      for (const int vertex : entity.vertices) {
        centre = plus_scaled(centre, 1 / static_cast<double>(entity.vertices.size()), cell.vertices[vertex]);
        corners |= 1U << kind.vertices[vertex];
      }
      const auto node = std::find(kind.nodes.begin(), kind.nodes.end(), centre);
      if (node == kind.nodes.end()) continue;
      MiddleNode middle{1U << (node - kind.nodes.begin()), corners, corners};
      middle.closure |= middle.itself;
      for (const MiddleNode& lower : middles)
        if ((lower.corners & ~corners) == 0) middle.closure |= lower.itself;
      middles.push_back(middle);
    }
  }
  return middles;
}

/// `held` has a bit for each of the element's nodes that is in the set. The corners are still the file's numbers.
void add_odd_middles(std::span<const MiddleNode> middles, std::span<const std::int64_t> nodes, int set, unsigned held,
                     std::vector<OddMiddle>& found) {
  for (const MiddleNode& middle : middles) {
    const bool is_in_set = (held & middle.itself) != 0;
    if (is_in_set ? (middle.closure & ~held) == 0 : (middle.corners & ~held) != 0) continue;
    OddMiddle& odd = found.emplace_back(OddMiddle{set, is_in_set});
    for (std::size_t node = 0; node < nodes.size(); ++node)
      if ((middle.corners >> node & 1) != 0) odd.corners[odd.count++] = nodes[node];
  }
}

void add_odd_middles(const MeshSlice::Elements& elements, const std::vector<NodeInSet>& sets,
                     std::vector<OddMiddle>& found) {
  const gmsh::ElementKind kind = gmsh::element_kind(elements.type).value();
  const std::vector<MiddleNode> middles = middle_nodes(kind);
  std::map<int, unsigned> held;
  for (std::size_t element = 0; element < elements.numbers.size(); ++element) {
    const auto nodes = std::span(elements.nodes).subspan(element * kind.nodes.size(), kind.nodes.size());
    held.clear();
    for (std::size_t node = 0; node < nodes.size(); ++node)
      for (const NodeInSet& entry : sets_with(sets, nodes[node])) held[entry.set] |= 1U << node;
    for (const auto& [set, mask] : held) add_odd_middles(middles, nodes, set, mask, found);
  }
}

}  // namespace

std::vector<OddMiddle> odd_middles(const MeshSlice& slice, const NodeDirectory& nodes,
                                   const Communicator& communicator) {
  if (slice.node_sets.empty()) return {};
  std::vector<const MeshSlice::Elements*> quadratic;
  NumberIndex wanted;
  for (const MeshSlice::Elements& elements : slice.elements) {
    if (gmsh::element_kind(elements.type).value().order != 2) continue;
    quadratic.push_back(&elements);
    for (const std::int64_t number : elements.nodes) wanted.add(number);
  }
  if (communicator.all(quadratic.empty())) return {};
  const std::vector<NodeInSet> sets = sets_of_nodes(slice, wanted, communicator);
  std::vector<OddMiddle> found;
  for (const MeshSlice::Elements* elements : quadratic) add_odd_middles(*elements, sets, found);

  std::vector<std::int64_t> numbers;
  for (const OddMiddle& odd : found)
    numbers.insert(numbers.end(), odd.corners.begin(), odd.corners.begin() + odd.count);
  const std::vector<Node> corners = nodes.find(numbers);
  auto corner = corners.begin();
  for (OddMiddle& odd : found)
    for (int i = 0; i < odd.count; ++i) odd.corners[i] = corner++->id;
  return found;
}

void renumber_corners(std::span<OddMiddle> middles, const Renumbering& renumbering) {
  std::vector<std::int64_t*> ids;
  for (OddMiddle& middle : middles)
    for (int i = 0; i < middle.count; ++i) ids.push_back(&middle.corners[i]);
  renumbering(ids);
}

}  // namespace lobatto::slices
