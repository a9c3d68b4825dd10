#include "mesh/footprint.h"

#include <fmt/core.h>
#include <unistd.h>

#include <limits>

#include "basis/element.h"

namespace lobatto {

void Footprint::add(Shape shape, int order, double count) {
  const std::size_t vertices = reference_cell(shape).vertices.size();
  const std::size_t cell_bytes = vertices * sizeof(std::int32_t) + sizeof(std::int64_t) + sizeof(int) +
                                 lagrange_element(shape, order).nodes().size() * sizeof(Point);
  cells += count;
  cell_vertices += count * static_cast<double>(vertices);
  bytes += count * static_cast<double>(cell_bytes);
}

void Footprint::require_room(const Place& place, std::string_view remedy) const {
  constexpr double most = std::numeric_limits<std::int32_t>::max();
  if (cell_vertices > most)
    throw input_error(
        place, fmt::format("one rank would hold {:.3g} cells, more than its 32-bit indices can number", cells), remedy);
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (memory > 0 && bytes > memory)
    throw Error(ExitStatus::out_of_resources, place,
                fmt::format("one rank would hold {:.3g} cells in {:.1f} GB, and its machine has {:.1f} GB", cells,
                            bytes / 1e9, memory / 1e9),
                remedy);
}

}  // namespace lobatto
