#include "space/split_space.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "base/exchange.h"
#include "basis/element.h"
#include "mesh/hanging.h"
#include "space/numbering.h"

namespace lobatto {
namespace {

/// A node of a seam, as one face of one cell has it.
struct Touch {
  std::int64_t node;                 ///< its global number in the continuous space
  std::array<std::int64_t, 4> face;  ///< the same from both cells, on any rank
  int rank;
  Entity at;
  int is_seam;
  int side;

  auto cell() const { return std::tuple(rank, at.block, at.cell); }
  bool operator<(const Touch& other) const {
    return std::tie(node, face, rank, at) < std::tie(other.node, other.face, other.rank, other.at);
  }
};

/// The touches at one node. `touches` must be sorted.
std::span<Touch> touches_at(std::span<Touch> touches, std::int64_t node) {
  const auto first = std::partition_point(touches.begin(), touches.end(), [&](auto& one) { return one.node < node; });
  return {first, std::partition_point(first, touches.end(), [&](auto& one) { return one.node == node; })};
}

/// Numbers the sides of one node, and returns the lowest rank on each.
std::vector<int> find_sides(std::span<Touch> touches) {
  std::map<std::tuple<int, int, int>, int> label;
  for (const Touch& touch : touches) label[touch.cell()] = 0;
  int count = 0;
  for (auto& entry : label) entry.second = count++;
  for (std::size_t i = 1; i < touches.size(); ++i) {
    const Touch &a = touches[i - 1], &b = touches[i];
    if (a.face != b.face || a.is_seam != 0 || b.is_seam != 0) continue;
    const int kept = std::min(label[a.cell()], label[b.cell()]);
    const int merged = std::max(label[a.cell()], label[b.cell()]);
    for (auto& entry : label)
      if (entry.second == merged) entry.second = kept;
  }
  std::map<int, int> side_of;
  std::vector<int> owners;
  for (const auto& [cell, group] : label)
    if (side_of.try_emplace(group, side_of.size()).second) owners.push_back(std::get<0>(cell));
  for (Touch& touch : touches) touch.side = side_of[label[touch.cell()]];
  return owners;
}

class Splitter {
 public:
  Splitter(Space whole, std::span<const Entity> seams) : whole_(std::move(whole)), mesh_(*whole_.mesh), seams_(seams) {
    for (const PeriodicEntity& entry : mesh_.periodic)
      if (entry.dimension == mesh_.dimension - 1) aliases_.emplace(entry.entity, entry.aliases);
    mark_nodes();
    for (int block = 0; block < std::ssize(mesh_.blocks); ++block)
      for (int cell = 0; cell < mesh_.blocks[block].count; ++cell) add_touches(block, cell);
    exchange_touches();
  }

  SplitSpace finish() && {
    SplitSpace split{{}, {seams_.begin(), seams_.end()}, {}, {}, {}, {0}};
    split.space.mesh = &mesh_;
    split.space.degree = whole_.degree;
    number_sides(split);
    for (const Entity& seam : seams_) add_nodes_across(seam, split);
    share(split.space);
    move_cells(split.space);
    return split;
  }

 private:
  const Element& element_of(int block) const { return lagrange_element(mesh_.blocks[block].shape, whole_.degree); }
  std::span<std::int32_t> nodes_of(int block, int cell) {
    const std::size_t size = element_of(block).size();
    return std::span(whole_.cell_nodes[block]).subspan(cell * size, size);
  }
  const std::vector<int>& closure_of(const Entity& face) const {
    return element_of(face.block).closure(mesh_.dimension - 1, face.index);
  }
  std::span<Touch> around(std::int32_t node) { return touches_at(touches_, whole_.global_number(node)); }
  std::int32_t copy_of(std::int32_t node, int side) const { return numbers_[first_side_[node] + side]; }

  std::array<std::int64_t, 4> name_of(const Entity& face) const {
    const CellBlock& block = mesh_.blocks[face.block];
    const std::vector<int>& corners = reference_cell(block.shape).entities[mesh_.dimension - 1][face.index].vertices;
    const auto periodic = aliases_.find(face);
    std::array<std::int64_t, 4> name{-1, -1, -1, -1};
    for (std::size_t i = 0; i < corners.size(); ++i)
      name.at(i) = periodic != aliases_.end() ? periodic->second.at(i)
                                              : mesh_.global_vertices[block.vertices_of(face.cell)[corners[i]]];
    if (const HangingFace* hanging = mesh_.hanging ? mesh_.hanging->find_face(face) : nullptr) name = hanging->name;
    std::sort(name.begin(), name.end());
    return name;
  }

  void mark_nodes() {
    marks_.resize(whole_.count);
    for (const Entity& seam : seams_)
      for (const int node : closure_of(seam)) marks_[nodes_of(seam.block, seam.cell)[node]] = 1;
    combine_shared(whole_, std::span(marks_), Combine::max);
  }

  void add_touches(int block, int cell) {
    const std::span<const std::int32_t> nodes = nodes_of(block, cell);
    if (std::none_of(nodes.begin(), nodes.end(), [&](std::int32_t node) { return marks_[node] != 0; })) return;
    const auto faces = std::ssize(reference_cell(mesh_.blocks[block].shape).entities[mesh_.dimension - 1]);
    for (Entity face{block, cell, 0}; face.index < faces; ++face.index) {
      const auto name = name_of(face);
      const int is_seam = std::binary_search(seams_.begin(), seams_.end(), face) ? 1 : 0;
      for (const int node : closure_of(face))
        if (marks_[nodes[node]] != 0)
          touches_.push_back({whole_.global_number(nodes[node]), name, mesh_.communicator.rank(), face, is_seam, 0});
    }
  }

  /// Afterwards every rank that has a node knows all its touches, and so finds the same sides.
  void exchange_touches() {
    std::sort(touches_.begin(), touches_.end());
    const HaloPlan& halo = whole_.halo;
    Mail<Touch> mail;
    for (std::size_t i = 0; i < halo.ranks.size(); ++i)
      for (int entry = halo.offsets[i]; entry < halo.offsets[i + 1]; ++entry)
        for (const Touch& touch : around(halo.nodes[entry])) mail[halo.ranks[i]].push_back(touch);
    for (const Touch& touch : deliver(mesh_.communicator, std::move(mail))) touches_.push_back(touch);
    std::sort(touches_.begin(), touches_.end());
  }

  void number_sides(SplitSpace& split) {
    std::vector<bool> owned;
    for (std::int32_t node = 0; node < whole_.count; ++node) {
      first_side_.push_back(static_cast<std::int32_t>(owned.size()));
      if (marks_[node] == 0) {
        owned.push_back(node < whole_.owned_count);
        continue;
      }
      for (const int owner : find_sides(around(node))) owned.push_back(owner == mesh_.communicator.rank());
    }
    Space& space = split.space;
    space.interior_count = whole_.interior_count;
    space.count = first_side_.emplace_back(static_cast<std::int32_t>(owned.size()));
    space.owned_count = static_cast<std::int32_t>(std::count(owned.begin(), owned.end(), true));
    std::int32_t next_owned = 0;
    std::int32_t next_ghost = space.owned_count;
    for (const bool is_owned : owned) numbers_.push_back(is_owned ? next_owned++ : next_ghost++);
    for (std::int32_t node = 0; node < whole_.count; ++node) {
      if (first_side_[node + 1] - first_side_[node] == 1) continue;
      split.sides.insert(split.sides.end(), numbers_.begin() + first_side_[node],
                         numbers_.begin() + first_side_[node + 1]);
      split.first_sides.push_back(static_cast<int>(split.sides.size()));
    }
  }

  void add_nodes_across(const Entity& seam, SplitSpace& split) {
    split.starts.push_back(split.across.size());
    const auto name = name_of(seam);
    for (const int local : closure_of(seam)) {
      const std::int32_t node = nodes_of(seam.block, seam.cell)[local];
      const std::span<Touch> touches = around(node);
      const auto other = std::find_if(touches.begin(), touches.end(),
                                      [&](const Touch& touch) { return touch.face == name && touch.is_seam == 0; });
      if (other == touches.end()) throw std::logic_error("a seam has only one side");
      split.across.push_back(copy_of(node, other->side));
    }
  }

  void share(Space& space) const {
    const HaloPlan& halo = whole_.halo;
    space.halo.ranks = halo.ranks;
    for (std::size_t i = 0; i < halo.ranks.size(); ++i) {
      for (int entry = halo.offsets[i]; entry < halo.offsets[i + 1]; ++entry)
        space.halo.nodes.insert(space.halo.nodes.end(), numbers_.begin() + first_side_[halo.nodes[entry]],
                                numbers_.begin() + first_side_[halo.nodes[entry] + 1]);
      space.halo.offsets.push_back(static_cast<int>(space.halo.nodes.size()));
    }
    space.first_global = mesh_.communicator.offset(space.owned_count);
    space.global_count = mesh_.communicator.sum(std::int64_t{space.owned_count});
    std::vector<std::int64_t> globals(space.count, -1);
    std::iota(globals.begin(), globals.begin() + space.owned_count, space.first_global);
    combine_shared(space, std::span(globals), Combine::max);
    space.ghost_globals.assign(globals.begin() + space.owned_count, globals.end());
  }

  int side_of(std::int32_t node, int block, int cell) {
    if (marks_[node] != 0)
      for (const Touch& touch : around(node))
        if (touch.cell() == std::tuple(mesh_.communicator.rank(), block, cell)) return touch.side;
    return 0;
  }

  void move_cells(Space& space) {
    for (int block = 0; block < std::ssize(mesh_.blocks); ++block)
      for (int cell = 0; cell < mesh_.blocks[block].count; ++cell)
        for (std::int32_t& node : nodes_of(block, cell)) node = copy_of(node, side_of(node, block, cell));
    space.cell_nodes = std::move(whole_.cell_nodes);
  }

  Space whole_;
  const Mesh& mesh_;
  std::span<const Entity> seams_;
  std::map<Entity, std::array<std::int64_t, 4>> aliases_;  ///< of periodic faces
  std::vector<std::int32_t> marks_;                        ///< [node]: 1 on a seam of any rank
  std::vector<Touch> touches_;
  std::vector<std::int32_t> first_side_;  ///< [node]: where its sides start in `numbers_`
  std::vector<std::int32_t> numbers_;     ///< [side]: its node in the split space
};

}  // namespace

const std::int32_t* SplitSpace::nodes_across(const Entity& seam) const {
  return &across[starts[std::lower_bound(seams.begin(), seams.end(), seam) - seams.begin()]];
}

std::vector<bool> SplitSpace::split_nodes() const {
  std::vector<bool> flags(space.count);
  for (const int node : sides) flags[node] = true;
  return flags;
}

SplitSpace make_split_space(const Mesh& mesh, int degree, std::span<const Entity> seams, Periods periods) {
  const auto layout_of = [degree](Shape shape) { return node_layout(shape, degree); };
  Space whole = periods == Periods::joined ? make_space(mesh, degree) : make_space(mesh, degree, layout_of, periods);
  if (mesh.communicator.all(seams.empty())) return {std::move(whole), {}, {}, {}, {}, {0}};
  return Splitter(std::move(whole), seams).finish();
}

}  // namespace lobatto
