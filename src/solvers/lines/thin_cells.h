#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "operators/form.h"

namespace lobatto::lines {

/// The directions of a shape's edges in its reference cell. Parallel edges have one.
std::vector<std::array<int, 3>> edge_directions(Shape shape);

/// How a cell looks to an operator: a conductivity that is higher along some direction makes it shorter that way.
struct CellForm {
  int direction = 0;    ///< of its shortest edges, among edge_directions()
  double thinness = 1;  ///< the next shortest direction's length over theirs
  /// sqrt(trace G trace G⁻¹) / dimension, for the metric G: 1 for a cube, and about half the aspect ratio for a long or
  /// flat box.
  double distortion = 1;
  double distortion_left = 1;  ///< if its shortest edges were as long as the next
};

/// Finds the forms of a mesh's cells. It works on the host, on any thread.
class CellForms {
 public:
  /// Without `metrics`, it goes by the geometry alone.
  CellForms(const Mesh& mesh, CellMetrics metrics, int degree);

  CellForm operator()(int block, int cell) const;

 private:
  const Mesh* mesh_;
  CellMetrics metrics_;
  int degree_;
  std::vector<std::vector<std::array<int, 3>>> directions_;  ///< [block]
  std::vector<Tabulation> centres_;                          ///< [block]: its geometry element at the cell's centre
};

/// For each cell, the direction along which its nodes are put on lines.
struct ThinCell {
  std::int8_t direction = -1;  ///< none
  bool is_very_thin = false;   ///< where lines would cross, it has the right of way
};
using ThinCells = std::vector<std::vector<ThinCell>>;  ///< [block][cell]

ThinCells find_thin_cells(const Mesh& mesh, const CellForms& forms);

}  // namespace lobatto::lines
