#include "solvers/schwarz/overlap.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "mesh/topology/rendezvous.h"
#include "space/numbering_halo.h"

namespace lobatto::schwarz {
namespace {

/// A face of a grown cell, with axes along it that both of its cells agree on.
struct Face {
  int* origin = nullptr;  ///< in the table of cell nodes
  std::array<int, 2> steps{};
  int outwards = 0;

  /// The node next to the origin, which is inside this face and no other.
  int key() const { return origin[steps[0] + steps[1]]; }
};

class Growth {
 public:
  explicit Growth(const Space& space)
      : dimension_(space.mesh->dimension),
        degree_(space.degree),
        layers_(overlap_layers(space.degree)),
        width_(degree_ + 1 + 2 * layers_),
        strides_{1, dimension_ > 1 ? width_ : 0, dimension_ > 2 ? width_ * width_ : 0},
        space_{space.mesh,  space.degree,       space.interior_count, space.owned_count,
               space.count, space.global_count, space.first_global,   space.ghost_globals,
               {},          space.halo} {
    for (const auto& nodes : space.cell_nodes) cell_nodes_.push_back(padded(nodes));
  }

  Overlap finish() && {
    if (layers_ > 0) join_across_ranks(join_on_this_rank());
    return {std::make_shared<const Space>(std::move(space_)), std::move(cell_nodes_)};
  }

 private:
  int extent(int direction) const { return direction < dimension_ ? degree_ + 1 : 1; }
  int cell_size() const { return width_ * strides_[dimension_ - 1]; }
  int face_size() const { return extent(1) * extent(2); }
  int first_own_node() const { return layers_ * (strides_[0] + strides_[1] + strides_[2]); }

  std::vector<int> padded(const std::vector<int>& nodes) const {
    const int row = degree_ + 1;
    std::vector<int> table(nodes.size() / (row * face_size()) * cell_size(), -1);
    const int* from = nodes.data();
    for (std::size_t cell = 0; cell < table.size(); cell += cell_size())
      for (int z = 0; z < extent(2); ++z)
        for (int y = 0; y < extent(1); ++y, from += row)
          std::copy_n(from, row, &table[cell + first_own_node() + z * strides_[2] + y * strides_[1]]);
    return table;
  }

  /// Of the face's symmetries, the one that puts the lowest global numbers first. It goes by the nodes inside the face,
  /// since a short period makes the others repeat.
  Face face_of(int* first_node, int direction, bool far) const {
    const auto tangent = [&](int i) { return i + 1 < dimension_ ? strides_[(direction + 1 + i) % dimension_] : 0; };
    const int normal = strides_[direction];
    const auto turned = [&](int flips) {
      Face face{first_node + (far ? degree_ * normal : 0), {tangent(0), tangent(1)}, far ? normal : -normal};
      for (int i = 0; i < 2; ++i)
        if ((flips >> i & 1) != 0) face.origin += degree_ * std::exchange(face.steps[i], -face.steps[i]);
      return face;
    };
    Face best = turned(0);
    for (int flips = 1; flips < 4; ++flips)
      if (const Face face = turned(flips); space_.global_number(face.key()) < space_.global_number(best.key()))
        best = face;
    const auto beside_key = [&](int i) {
      return space_.global_number(best.origin[best.steps[0] + best.steps[1] + best.steps[i]]);
    };
    if (dimension_ == 3 && beside_key(1) < beside_key(0)) std::swap(best.steps[0], best.steps[1]);
    return best;
  }

  /// The table's entry for a node of the face, or with a `height` of 1 or -1 for the one just outside or inside.
  int& entry(const Face& face, int node, int height) const {
    return face
        .origin[node % (degree_ + 1) * face.steps[0] + node / (degree_ + 1) * face.steps[1] + height * face.outwards];
  }

  /// Returns the faces that are left without a partner.
  std::vector<Face> join_on_this_rank() {
    std::vector<std::pair<int, Face>> faces;
    for (std::vector<int>& table : cell_nodes_)
      for (std::size_t cell = 0; cell < table.size(); cell += cell_size())
        for (int side = 0; side < 2 * dimension_; ++side) {
          const Face face = face_of(&table[cell + first_own_node()], side / 2, side % 2 == 1);
          faces.emplace_back(face.key(), face);
        }
    std::stable_sort(faces.begin(), faces.end(), [](const auto& a, const auto& b) { return a.first < b.first; });

    std::vector<Face> lone;
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const Face& face = faces[i].second;
      if (i + 1 == faces.size() || faces[i + 1].first != faces[i].first) {
        lone.push_back(face);
        continue;
      }
      const Face& partner = faces[++i].second;
      for (int node = 0; node < face_size(); ++node) {
        entry(face, node, 1) = entry(partner, node, -1);
        entry(partner, node, 1) = entry(face, node, -1);
      }
    }
    return lone;
  }

  /// Who else has each of `nodes`. The plan holds indices into them.
  HaloPlan sharing(const std::vector<int>& nodes) const {
    std::vector<GlobalName> names;
    names.reserve(nodes.size());
    for (const int node : nodes) names.push_back({space_.global_number(node), -1, -1, -1});
    HaloPlan plan;
    for (const Match& match : match_names(space_.mesh->communicator, names)) {
      if (plan.ranks.empty() || plan.ranks.back() != match.rank) {
        plan.ranks.push_back(match.rank);
        plan.offsets.push_back(plan.offsets.back());
      }
      plan.nodes.push_back(match.mine);
      ++plan.offsets.back();
    }
    return plan;
  }

  void join_across_ranks(const std::vector<Face>& lone) {
    const Communicator& communicator = space_.mesh->communicator;
    if (communicator.size() == 1) return;
    std::vector<int> keys(lone.size());
    std::transform(lone.begin(), lone.end(), keys.begin(), [](const Face& face) { return face.key(); });
    const HaloPlan partners = sharing(keys);

    std::vector<int> shared = space_.halo.nodes;
    std::vector<std::int64_t> sent;
    for (const int face : partners.nodes)
      for (int node = 0; node < face_size(); ++node)
        sent.push_back(space_.global_number(shared.emplace_back(entry(lone[face], node, -1))));
    const std::vector<int> received = adopt(swap_with_neighbours(communicator, partners, sent, face_size()));
    auto next = received.begin();
    for (const int face : partners.nodes)
      for (int node = 0; node < face_size(); ++node) shared.push_back(entry(lone[face], node, 1) = *next++);

    std::sort(shared.begin(), shared.end());
    shared.erase(std::unique(shared.begin(), shared.end()), shared.end());
    space_.halo = sharing(shared);
    for (int& node : space_.halo.nodes) node = shared[node];
  }

  /// The local nodes with these global numbers; those that this rank lacks become ghosts.
  std::vector<int> adopt(const std::vector<std::int64_t>& numbers) {
    std::unordered_map<std::int64_t, int> ghosts;
    for (int node = space_.owned_count; node < space_.count; ++node) ghosts.emplace(space_.global_number(node), node);
    std::vector<int> nodes;
    for (const std::int64_t number : numbers) {
      if (const std::int64_t owned = number - space_.first_global; owned >= 0 && owned < space_.owned_count) {
        nodes.push_back(static_cast<int>(owned));
        continue;
      }
      const auto [ghost, is_new] = ghosts.emplace(number, space_.count);
      nodes.push_back(ghost->second);
      if (!is_new) continue;
      space_.ghost_globals.push_back(number);
      ++space_.count;
    }
    return nodes;
  }

  int dimension_;
  int degree_;
  int layers_;
  int width_;
  std::array<int, 3> strides_;  ///< in a grown cell; 0 beyond its dimension
  Space space_;
  std::vector<std::vector<int>> cell_nodes_;
};

}  // namespace

Overlap grow_cells(const Space& space) { return Growth(space).finish(); }

}  // namespace lobatto::schwarz
