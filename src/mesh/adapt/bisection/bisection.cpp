#include "mesh/adapt/bisection/bisection.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mesh/adapt/bisection/marking.h"
#include "mesh/adapt/bisection/midpoints.h"
#include "mesh/footprint.h"

namespace lobatto {
namespace {

/// The simplices that bisection has made of the reference cells. Cells with the same first marking share theirs.
class Patterns {
 public:
  explicit Patterns(const Mesh& mesh) : mesh_(&mesh), wholes_(mesh.blocks.size() * Marking::code_count, -1) {}

  int whole(int block, int code) {
    int& pattern = wholes_[block * Marking::code_count + code];
    if (pattern < 0)
      pattern = add({block, block, reference_cell(mesh_->blocks[block].shape).vertices}, Marking::decoded(code));
    return pattern;
  }

  /// The first of its two children, which are consecutive.
  int first_child(int pattern) {
    if (first_children_[pattern] >= 0) return first_children_[pattern];
    first_children_[pattern] = static_cast<int>(markings_.size());
    const Marking marking = markings_[pattern];
    for (int end = 0; end < 2; ++end) {
      ChildPlacement placement = placements_[pattern];
      Point& moved = placement.corners[marking.edge[end]];
      for (int axis = 0; axis < 3; ++axis)
        moved[axis] = (moved[axis] + placement.corners[marking.edge[1 - end]][axis]) / 2;
      add(std::move(placement), marking.of_child(mesh_->dimension, end));
    }
    return first_children_[pattern];
  }

  const Marking& marking(int pattern) const { return markings_[pattern]; }
  std::vector<ChildPlacement> take_placements() { return std::move(placements_); }

 private:
  int add(ChildPlacement placement, const Marking& marking) {
    placements_.push_back(std::move(placement));
    markings_.push_back(marking);
    first_children_.push_back(-1);
    return static_cast<int>(markings_.size()) - 1;
  }

  const Mesh* mesh_;
  std::vector<int> wholes_;  ///< [block][code]
  std::vector<ChildPlacement> placements_;
  std::vector<Marking> markings_;
  std::vector<int> first_children_;
};

/// Bisects one rank's cells in rounds. Each round cuts, once, every cell that is owed a cut or has a cut edge.
class Bisector {
 public:
  Bisector(const Mesh& mesh, const CellData& codes, const CellTable& halvings, Midpoints& midpoints)
      : mesh_(&mesh), midpoints_(&midpoints), patterns_(mesh), corner_count_(mesh.dimension + 1) {
    for (int b = 0; b < std::ssize(mesh.blocks); ++b)
      for (int cell = 0; cell < mesh.blocks[b].count; ++cell) {
        Leaf& leaf =
            leaves_.emplace_back(Leaf{.pattern = patterns_.whole(b, static_cast<int>(codes[b][cell])),
                                      .cuts_owed = static_cast<std::int16_t>(mesh.dimension * halvings[b][cell])});
        std::ranges::copy(mesh.blocks[b].vertices_of(cell), leaf.vertices.begin());
      }
  }

  /// Until this rank's cells conform, and have all the cuts that it has been told of.
  void close() {
    for (;;) {
      const std::vector<int> due =
          indices_where(static_cast<int>(leaves_.size()), [&](int leaf) { return is_due(leaves_[leaf]); });
      midpoints_->forget_news();
      if (due.empty()) return;
      cut(due);
    }
  }

  /// Without the global numbers.
  Subdivision take() {
    Subdivision subdivision;
    int first = 0;
    for (const CellBlock& block : mesh_->blocks) {
      add_block(block, first, subdivision);
      first += block.count;
    }
    subdivision.placements = patterns_.take_placements();
    return subdivision;
  }

 private:
  /// A cell that has not been cut. A coarse cell's leaves form a list, which starts at that cell's own index.
  struct Leaf {
    std::array<std::int32_t, 4> vertices{};
    int pattern = 0;
    int next = -1;
    std::int16_t cuts_owed = 0;
    bool is_new = false;  ///< its edges have not been looked up
  };

  bool is_due(Leaf& leaf) const {
    if (leaf.cuts_owed > 0) return true;
    const bool is_new = std::exchange(leaf.is_new, false);
    for (int from = 0; from + 1 < corner_count_; ++from) {
      if (!is_new && !midpoints_->has_news(leaf.vertices[from])) continue;
      for (int to = from + 1; to < corner_count_; ++to)
        if ((is_new || midpoints_->has_news(leaf.vertices[to])) &&
            midpoints_->find(leaf.vertices[from], leaf.vertices[to]) >= 0)
          return true;
    }
    return false;
  }

  void cut(const std::vector<int>& due) {
    Footprint footprint;
    footprint.add(mesh_->blocks[0].shape, mesh_->blocks[0].order, static_cast<double>(leaves_.size() + due.size()));
    footprint.require_room(mesh_->source, "Ask for less accuracy, or use more ranks and nodes.");
    for (const int index : due) {
      Leaf first = leaves_[index];
      const std::array<int, 2> edge = patterns_.marking(first.pattern).edge;
      const std::int32_t middle = midpoints_->cut(first.vertices[edge[0]], first.vertices[edge[1]]);
      first.pattern = patterns_.first_child(first.pattern);
      if (first.cuts_owed > 0) --first.cuts_owed;
      first.is_new = true;
      Leaf second = first;
      ++second.pattern;
      first.vertices[edge[0]] = second.vertices[edge[1]] = middle;
      first.next = static_cast<int>(leaves_.size());
      leaves_[index] = first;
      leaves_.push_back(second);
    }
  }

  void add_block(const CellBlock& coarse, int first_leaf, Subdivision& subdivision) const {
    std::vector<int> starts(coarse.count + std::size_t{1});
    for_each_index(coarse.count, 1024, [&](std::int64_t parent) {
      for (int leaf = first_leaf + static_cast<int>(parent); leaf >= 0; leaf = leaves_[leaf].next) ++starts[parent + 1];
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const std::size_t count = starts.back();
    ChildBlock& block = subdivision.blocks.emplace_back(
        ChildBlock{coarse.shape, coarse.order, unfilled_vector<int>(count), unfilled_vector<int>(count),
                   unfilled_vector<std::int32_t>(count * corner_count_)});
    std::vector<double>& codes = subdivision.lineage.emplace_back(unfilled_vector<double>(count));
    for_each_index(coarse.count, 1024, [&](std::int64_t parent) {
      std::size_t cell = starts[parent];
      for (int index = first_leaf + static_cast<int>(parent); index >= 0; index = leaves_[index].next, ++cell) {
        const Leaf& leaf = leaves_[index];
        block.parents[cell] = static_cast<int>(parent);
        block.placements[cell] = leaf.pattern;
        std::copy_n(leaf.vertices.begin(), corner_count_, &block.vertices[cell * corner_count_]);
        codes[cell] = patterns_.marking(leaf.pattern).code();
      }
    });
  }

  const Mesh* mesh_;
  Midpoints* midpoints_;
  Patterns patterns_;
  int corner_count_;
  std::vector<Leaf> leaves_;
};

}  // namespace

Subdivision bisect(const AdaptedMesh& coarse, const CellTable& halvings) {
  const Mesh& mesh = coarse.mesh;
  const Interfaces interfaces(mesh);
  Midpoints midpoints(mesh, interfaces);
  Bisector bisector(mesh, coarse.lineage.empty() ? first_markings(mesh, interfaces) : coarse.lineage, halvings,
                    midpoints);
  do {
    mesh.communicator.together([&] { bisector.close(); });
  } while (midpoints.exchange());
  Subdivision subdivision;
  mesh.communicator.together([&] { subdivision = bisector.take(); });
  subdivision.global_vertices = midpoints.global_numbers();
  return subdivision;
}

}  // namespace lobatto
