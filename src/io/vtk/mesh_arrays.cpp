#include "io/vtk/mesh_arrays.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace lobatto::vtk {
namespace {

/// Writes an array that has `per_cell(chunk)` entries for each cell of a chunk, which are entry(chunk, cell, i). The
/// cell counts from the chunk's first.
template <class PerCell, class Entry>
void append_by_cell(PieceEncoder& piece, std::span<const Chunk> chunks, const PerCell& per_cell, const Entry& entry) {
  std::vector<std::int64_t> starts{0};
  for (const Chunk& chunk : chunks) starts.push_back(starts.back() + chunk.cell_count * per_cell(chunk));
  piece.append(starts.back(), [&](std::int64_t begin, std::int64_t end, void* tuples) {
    auto* out = static_cast<decltype(entry(chunks.front(), 0, 0))*>(tuples);
    for (auto index = std::ranges::upper_bound(starts, begin) - starts.begin() - 1; begin < end; ++index) {
      const Chunk& chunk = chunks[index];
      const std::int64_t size = per_cell(chunk), skipped = begin - starts[index];
      for (std::int64_t cell = skipped / size, first = skipped % size; cell < chunk.cell_count && begin < end; ++cell) {
        const std::int64_t last = std::min(size, first + end - begin);
        for (std::int64_t i = first; i < last; ++i) *out++ = entry(chunk, cell, i);
        begin += last - std::exchange(first, 0);
      }
    }
  });
}

}  // namespace

std::vector<ArrayInfo> mesh_arrays() {
  return {{Section::points, "Points", Number::float64, 3},
          {Section::cells, "connectivity", Number::int32},
          {Section::cells, "offsets", Number::int64},
          {Section::cells, "types", Number::uint8},
          {Section::cell_data, "material", Number::int32}};
}

void append_mesh_arrays(PieceEncoder& piece, const PiecePoints& points, const Sampler& positions,
                        std::span<const std::vector<int>> materials) {
  PointSampler sampler(points, positions, 3);
  piece.append(points.count(), [&](std::int64_t begin, std::int64_t end, void* tuples) {
    sampler.sample(begin, end, static_cast<double*>(tuples));
  });

  const std::span<const Chunk> chunks = points.chunks();
  const auto corners = [&](const Chunk& chunk) { return std::ssize(points.layout(chunk.block).connectivity); };
  append_by_cell(piece, chunks, corners, [&](const Chunk& chunk, std::int64_t cell, std::int64_t i) -> std::int32_t {
    const CellLayout& layout = points.layout(chunk.block);
    return chunk.points[chunk.slots[cell * layout.points.size() + layout.connectivity[i]]];
  });

  std::vector<std::int64_t> before{0};  // [block]: the corners of the earlier blocks
  for (const CellBlock& block : points.space().mesh->blocks)
    before.push_back(before.back() +
                     block.count * std::ssize(points.layout(static_cast<int>(before.size()) - 1).connectivity));
  const auto one = [](const Chunk&) { return std::int64_t{1}; };
  append_by_cell(piece, chunks, one, [&](const Chunk& chunk, std::int64_t cell, std::int64_t) -> std::int64_t {
    return before[chunk.block] + (chunk.first_cell + cell + 1) * corners(chunk);
  });
  append_by_cell(piece, chunks, one, [&](const Chunk& chunk, std::int64_t, std::int64_t) -> std::uint8_t {
    return points.layout(chunk.block).type;
  });
  append_by_cell(piece, chunks, one, [&](const Chunk& chunk, std::int64_t cell, std::int64_t) -> std::int32_t {
    return materials[chunk.block][chunk.first_cell + cell];
  });
}

}  // namespace lobatto::vtk
