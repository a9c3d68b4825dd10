#include "model/sampling/focus.h"

#include <atomic>

namespace lobatto {
namespace {

std::atomic<int> focus_users = 0;

}  // namespace

std::optional<std::size_t> Focus::find(const Point& position) {
  const std::vector<Point>& known = positions[lane];
  // Callers go through the points in order.
  for (std::size_t step = 0, index = last_found; step < known.size(); ++step, ++index) {
    if (index >= known.size()) index = 0;
    if (known[index] == position) return last_found = index;
  }
  return std::nullopt;
}

Focus& thread_focus() {
  thread_local Focus focus;
  return focus;
}

void focus_on(const CellBlock& block, const std::shared_ptr<const std::vector<Point>>& references,
              const LaneCells& cells, int lane, std::span<const Point> positions) {
  if (focus_users.load(std::memory_order_relaxed) == 0) return;
  Focus& focus = thread_focus();
  if (focus.references != references || focus.cells.cells != cells.cells) {
    focus.block = &block;
    focus.references = references;
    focus.cells = cells;
    for (std::vector<Point>& each : focus.positions) each.clear();
  }
  focus.lane = lane;
  if (focus.positions[lane].empty()) focus.positions[lane].assign(positions.begin(), positions.end());
}

FocusUser::FocusUser() { ++focus_users; }
FocusUser::~FocusUser() { --focus_users; }

}  // namespace lobatto
