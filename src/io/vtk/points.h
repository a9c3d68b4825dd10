#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "io/vtk/cell_layout.h"
#include "space/space.h"

namespace lobatto::vtk {

/// Gives a cell's values as [point][component], valid until the next call.
using CellValues = std::function<std::span<const double>(int cell)>;
/// Prepares to evaluate something at the same reference points of each cell of a block.
using Sampler = std::function<CellValues(int block, std::span<const Point> points)>;

/// x, y and z. The mesh must outlive the sampler.
Sampler position_sampler(const Mesh& mesh);

/// The points of one rank's piece, numbered as the cells first reach them. Cells that share a node share its point,
/// unless they are in different regions or on opposite sides of a periodic mesh.
class PiecePoints {
 public:
  /// `regions` is [block][cell], or empty for one region. The space must outlive this. Does not communicate.
  PiecePoints(const Space& space, std::span<const std::vector<int>> regions);

  std::int32_t count() const { return count_; }
  const CellLayout& layout(int block) const { return layouts_[block]; }
  /// [point of the block's layout]
  std::span<const std::int32_t> of_cell(int block, int cell) const;

  /// Passes on the values at all points, in their order and a few at a time, each from the first cell that has it.
  void stream(const Sampler& sampler, int components, const std::function<void(std::span<const double>)>& take) const;

  /// [point][component]: the mean of the values that the cells around each point, on all ranks, have there.
  /// Collective, and throws on every rank.
  std::vector<double> average(const Sampler& sampler, int components) const;

 private:
  /// One of the points of a node that cells may share.
  struct Copy {
    double place;  // its position along one oblique direction
    int region;
    std::int32_t point;
    std::int32_t next;  // the node's next copy, or -1
  };

  void number_block(int block, std::span<const int> regions);
  std::int32_t shared_point(std::int32_t node, int region, double place);
  std::int32_t first_copy(std::int32_t node) const { return first_copies_[node - space_->interior_count]; }
  std::int32_t find_point(std::int32_t node, int region, double place) const;
  void visit_cells(const Sampler& sampler,
                   const std::function<void(std::span<const std::int32_t>, std::span<const double>)>& visit) const;
  void add_neighbours(std::span<double> sums, std::size_t width) const;

  const Space* space_;
  double tolerance_;  // between positions that are the same
  std::vector<CellLayout> layouts_;
  std::vector<std::vector<std::int32_t>> cell_points_;
  std::vector<std::int32_t> first_copies_;
  std::vector<Copy> copies_;
  std::int32_t count_ = 0;
};

}  // namespace lobatto::vtk
