// Expressions are evaluated at positions, but a given field belongs to cells, and may jump between them. So whatever
// maps reference points into a cell leaves a note for its thread, in which a given field finds the position again.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "basis/lanes.h"
#include "mesh/mesh.h"

namespace lobatto {

/// The points of the cells that this thread has mapped last.
struct Focus {
  const CellBlock* block = nullptr;
  std::shared_ptr<const std::vector<Point>> references;  ///< each mapper has its own
  LaneCells cells;
  int lane = 0;                                          ///< that of the last positions
  std::array<std::vector<Point>, lane_count> positions;  ///< empty until they are mapped
  std::size_t last_found = 0;

  /// The index of the point that lies exactly at this position, in the cell of `lane`.
  std::optional<std::size_t> find(const Point& position);
};

Focus& thread_focus();

/// Notes the positions of the cell in one lane. It does nothing unless a FocusUser exists.
void focus_on(const CellBlock& block, const std::shared_ptr<const std::vector<Point>>& references,
              const LaneCells& cells, int lane, std::span<const Point> positions);

class FocusUser {
 public:
  FocusUser();
  FocusUser(const FocusUser&) = delete;
  FocusUser& operator=(const FocusUser&) = delete;
  ~FocusUser();
};

}  // namespace lobatto
