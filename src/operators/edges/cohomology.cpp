#include "operators/edges/cohomology.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "basis/dense.h"
#include "operators/edges/hanging_edges.h"
#include "operators/restriction.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

constexpr std::int64_t unreached = std::numeric_limits<std::int64_t>::max();

std::vector<int> shared_nodes_of(const Space& space) { return incidence_of(space.halo.nodes).nodes; }

/// Finds, over all ranks, a node that is not `done`; those that are stay so.
class NextOpenNode {
 public:
  explicit NextOpenNode(const Space& space) : space_(space) {}

  /// Returns false if there is none. Else at least one rank has called take(node). Collective.
  template <class Done, class Take>
  bool operator()(const Done& done, const Take& take) {
    while (next_ < space_.count && done(next_)) ++next_;
    const std::int64_t offer = next_ < space_.count ? space_.global_number(next_) : unreached;
    const std::int64_t chosen = space_.mesh->communicator.min(offer);
    if (chosen != unreached && offer == chosen) take(next_);
    return chosen != unreached;
  }

 private:
  const Space& space_;
  int next_ = 0;
};

/// How far each node is from a held node or a root, near enough that every other has a neighbour that is nearer. No
/// root hangs.
std::vector<std::int64_t> depths_of(const Space& nodes, std::span<const int> ends, std::span<const int> held) {
  const std::vector<bool> hangs = HangingNodes::flags(nodes);
  const Incidence around = incidence_of(ends);
  const std::vector<int> shared = shared_nodes_of(nodes);
  std::vector<std::int64_t> depths(nodes.count, unreached);
  std::vector<char> listed(nodes.count);
  std::vector<int> queue;
  const auto reach = [&](int node, std::int64_t depth) {
    if (depth == unreached || std::exchange(listed[node], 1) != 0) return;
    depths[node] = depth;
    queue.push_back(node);
  };
  for (const int node : held) reach(node, 0);

  NextOpenNode next_root(nodes);
  std::size_t next = 0;
  do {
    while (nodes.mesh->communicator.any(next < queue.size())) {
      for (; next < queue.size(); ++next)
        for (int k = around.offsets[queue[next]]; k < around.offsets[queue[next] + 1]; ++k)
          reach(ends[around.indices[k] ^ 1], depths[queue[next]] + 1);
      combine_shared(nodes, std::span(depths), Combine::min);
      for (const int node : shared) reach(node, depths[node]);
    }
  } while (next_root([&](int node) { return listed[node] != 0 || hangs[node]; }, [&](int node) { reach(node, 0); }));
  return depths;
}

/// The edges that join each node to one that is nearer.
std::vector<int> forest_of(const Space& edges, const Space& nodes, std::span<const int> ends,
                           const std::vector<std::int64_t>& depths) {
  std::vector<std::int64_t> links(nodes.count, unreached);
  for (int end = 0; end < std::ssize(ends); ++end)
    if (depths[ends[end ^ 1]] < depths[ends[end]])
      links[ends[end]] = std::min(links[ends[end]], edges.global_number(end / 2));
  combine_shared(nodes, std::span(links), Combine::min);
  std::vector<int> forest;
  for (int end = 0; end < std::ssize(ends); ++end)
    if (links[ends[end]] == edges.global_number(end / 2)) forest.push_back(end / 2);
  return forest;
}

constexpr int loop_size = 4;

/// [face of each cell][loop_size]: oriented entries for the edges around it; a triangle ends with a gap.
std::vector<int> face_loops(const Space& edges) {
  std::vector<int> loops;
  for (std::size_t block = 0; block < edges.cell_nodes.size(); ++block) {
    const Shape shape = edges.mesh->blocks[block].shape;
    const NedelecElement& element = nedelec_element(shape, 1);
    std::vector<int> pattern;
    for (const SubEntity& face : reference_cell(shape).entities[2]) {
      std::vector<int> ring = face.vertices;
      std::swap(ring[0], ring[1]);  // a quadrilateral's are listed in rows
      for (std::size_t i = 0; i < loop_size; ++i)
        pattern.push_back(i < ring.size() ? find_segment(element.segments(), {ring[i], ring[(i + 1) % ring.size()]})
                                          : -1);
    }
    for (auto row = edges.cell_nodes[block].begin(); row != edges.cell_nodes[block].end(); row += element.size())
      for (const int entry : pattern)
        loops.push_back(entry < 0 ? entry : row[kernels::node_of(entry)] ^ (entry & kernels::flip_bit));
  }
  return loops;
}

/// Writes every edge of a curl-free field as a sum of free ones, with a field for each of these.
class Elimination {
 public:
  Elimination(const Space& edges, const HangingEdges& hanging)
      : edges_(edges),
        hanging_(hanging),
        loops_(face_loops(edges)),
        around_(incidence_of(loops_, true)),
        shared_(shared_nodes_of(edges)),
        is_known_(edges.count),
        copies_(edges.count) {}

  /// It is as the fields have it now.
  void settle(int edge) {
    if (std::exchange(is_known_[edge], 1) == 0) queue_.push_back(edge);
  }

  std::vector<std::vector<double>> curl_free_fields() && {
    NextOpenNode next_free(edges_);
    int chosen = -1;
    for (spread(); next_free([&](int edge) { return is_known_[edge] != 0; }, [&](int edge) { chosen = edge; });
         spread()) {
      fields_.emplace_back(edges_.count);
      if (chosen < 0) continue;
      fields_.back()[chosen] = 1;
      settle(std::exchange(chosen, -1));
    }
    return without_curl();
  }

 private:
  static double circulation(const std::vector<double>& field, const int* loop) {
    double sum = 0;
    for (int i = 0; i < loop_size && loop[i] >= 0; ++i)
      sum += kernels::with_sign_of(loop[i], field[kernels::node_of(loop[i])]);
    return sum;
  }

  void close_if_possible(const int* loop) {
    const auto is_open = [&](int entry) { return entry >= 0 && is_known_[kernels::node_of(entry)] == 0; };
    if (std::count_if(loop, loop + loop_size, is_open) != 1) return;
    const int entry = *std::find_if(loop, loop + loop_size, is_open);
    for (std::vector<double>& field : fields_)
      field[kernels::node_of(entry)] = kernels::with_sign_of(entry, -circulation(field, loop));
    settle(kernels::node_of(entry));
  }

  /// Ranks may reach an edge by different faces. Each is right for a curl-free field, and so is their mean.
  void exchange() {
    for (const int edge : shared_) copies_[edge] = is_known_[edge];
    combine_shared(edges_, std::span(copies_), Combine::sum);
    for (std::vector<double>& field : fields_) {
      combine_shared(edges_, std::span(field), Combine::sum);
      for (const int edge : shared_) field[edge] /= std::max(1, copies_[edge]);
    }
    for (const int edge : shared_)
      if (copies_[edge] > 0) settle(edge);
  }

  void spread() {
    while (edges_.mesh->communicator.any(next_ < queue_.size())) {
      for (; next_ < queue_.size(); ++next_)
        for (int k = around_.offsets[queue_[next_]]; k < around_.offsets[queue_[next_] + 1]; ++k)
          close_if_possible(&loops_[around_.indices[k] - around_.indices[k] % loop_size]);
      exchange();
      for (const int edge : hanging_.infer(is_known_, fields_)) settle(edge);
    }
  }

  /// [field][field]: the sums over the faces of the products of circulations.
  std::vector<double> curl_products() const {
    const std::size_t count = fields_.size();
    std::vector<double> products(count * count);
    std::vector<double> curls(count);
    const auto add_products = [&](const auto& of_field) {
      for (std::size_t i = 0; i < count; ++i) curls[i] = of_field(i);
      for (std::size_t i = 0; i < count; ++i)
        if (curls[i] != 0) dense::add_scaled(&products[i * count], curls[i], curls);
    };
    for (std::size_t first = 0; count > 0 && first < loops_.size(); first += loop_size)
      add_products([&](std::size_t i) { return circulation(fields_[i], &loops_[first]); });
    std::vector<std::vector<double>> others;
    others.reserve(count);
    for (const std::vector<double>& field : fields_) others.push_back(hanging_.circulations(field));
    for (std::size_t loop = 0; count > 0 && loop < others[0].size(); ++loop)
      add_products([&](std::size_t i) { return others[i][loop]; });
    edges_.mesh->communicator.reduce(std::span(products), MPI_SUM);
    return products;
  }

  /// A field with a curl is used up to take its curl from the later ones.
  std::vector<std::vector<double>> without_curl() {
    constexpr double rounding = 1e-6;  // circulations are whole numbers, or means of a few
    const std::size_t count = fields_.size();
    std::vector<double> products = curl_products();
    std::vector<std::vector<double>> kept;
    for (std::size_t i = 0; i < count; ++i) {
      const dense::Row pivot(&products[i * count], &products[i * count] + count);
      if (pivot[i] < rounding) {
        kept.push_back(std::move(fields_[i]));
        continue;
      }
      for (std::size_t j = i + 1; j < count; ++j) {
        dense::add_scaled(&products[j * count], -pivot[j] / pivot[i], pivot);
        dense::add_scaled(fields_[j].data(), -pivot[j] / pivot[i], fields_[i]);
      }
    }
    return kept;
  }

  const Space& edges_;
  const HangingEdges& hanging_;
  std::vector<int> loops_;
  Incidence around_;
  std::vector<int> shared_;
  std::vector<std::uint8_t> is_known_;
  std::vector<std::int32_t> copies_;
  std::vector<int> queue_;
  std::size_t next_ = 0;
  std::vector<std::vector<double>> fields_;
};

}  // namespace

Cohomology find_cohomology(const Space& edges, const Space& nodes, std::vector<int> held_edges,
                           std::vector<int> held_nodes) {
  const std::vector<int> ends = segment_ends(edges, nodes);
  const HangingEdges hanging(edges, nodes, ends);
  hanging.extend_held(held_edges, held_nodes);
  std::vector<std::int64_t> depths = depths_of(nodes, ends, held_nodes);
  Elimination elimination(edges, hanging);
  for (const int edge : held_edges) elimination.settle(edge);
  for (const int edge : forest_of(edges, nodes, ends, depths)) elimination.settle(edge);

  Cohomology found{{}, std::move(elimination).curl_free_fields()};
  for (std::vector<double>& field : found.fields) hanging.make_conforming(field);
  for (const int node : held_nodes) depths[node] = unreached;
  for (int node = 0; node < nodes.count; ++node)
    if (depths[node] == 0) found.roots.push_back(node);
  return found;
}

}  // namespace lobatto
