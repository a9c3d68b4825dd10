#include "mesh/plex/curve_order.h"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/exchange.h"
#include "base/large_vector.h"
#include "mesh/geometry/geometry.h"
#include "mesh/plex/cell_order.h"
#include "mesh/plex/migration.h"

namespace lobatto {
namespace {

constexpr int curve_bits = 21;  // for each direction

/// [block][cell]
using CurveKeys = std::vector<std::vector<std::uint64_t>>;

/// Puts two zeros after each bit.
std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001F00000000FFFF;
  bits = (bits | bits << 16) & 0x001F0000FF0000FF;
  bits = (bits | bits << 8) & 0x100F00F00F00F00F;
  bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
  return (bits | bits << 2) & 0x1249249249249249;
}

/// The Morton code of the middle of the bounds of each cell's vertices, which does not depend on their order.
CurveKeys curve_keys(const Mesh& mesh, const BoundingBox& box) {
  const Point sides = difference(box.upper, box.lower);
  const double side = std::max({sides[0], sides[1], sides[2], 1e-200});
  CurveKeys keys;
  for (const CellBlock& block : mesh.blocks) {
    std::vector<int> nodes(reference_cell(block.shape).vertices.size());
    for (int i = 0; i < std::ssize(nodes); ++i) nodes[i] = lagrange_element(block.shape, block.order).closure(0, i)[0];
    keys.push_back(tabulated<std::uint64_t>(block.count, 4096, [&](std::int64_t cell) {
      const auto points = block.coordinates_of(static_cast<int>(cell));
      BoundingBox bounds{points[nodes[0]], points[nodes[0]]};
      for (const int node : nodes) enlarge(bounds, points[node], points[node]);
      std::uint64_t key = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double fraction = ((bounds.lower[axis] + bounds.upper[axis]) / 2 - box.lower[axis]) / side;
        key |= spread_bits(static_cast<std::uint64_t>(fraction * ((1 << curve_bits) - 1))) << axis;
      }
      return key;
    }));
  }
  return keys;
}

/// The first key of each rank but the root, found bit by bit.
std::vector<std::uint64_t> even_splitters(const CurveKeys& keys, const Communicator& communicator) {
  std::vector<std::uint64_t> sorted;
  for (const auto& list : keys) sorted.insert(sorted.end(), list.begin(), list.end());
  std::sort(sorted.begin(), sorted.end());
  const std::int64_t ranks = communicator.size(), total = communicator.sum(std::int64_t{std::ssize(sorted)});
  std::vector<std::uint64_t> splitters(ranks - 1);
  std::vector<std::int64_t> below(ranks - 1);
  for (std::uint64_t bit = std::uint64_t{1} << (3 * curve_bits - 1); bit != 0; bit /= 2) {
    for (int i = 0; i < ranks - 1; ++i)
      below[i] = std::lower_bound(sorted.begin(), sorted.end(), splitters[i] | bit) - sorted.begin();
    communicator.reduce(std::span(below), MPI_SUM);
    for (std::int64_t i = 0; i < ranks - 1; ++i)
      if (below[i] <= total / ranks * (i + 1) + std::min(i + 1, total % ranks)) splitters[i] |= bit;
  }
  return splitters;
}

/// The cells of all ranks that lie on this rank's stretch of the curve.
std::vector<plex::CellAddress> cells_on_stretch(const CurveKeys& keys, const Communicator& communicator) {
  const std::vector<std::uint64_t> splitters = even_splitters(keys, communicator);
  Mail<plex::CellAddress> addresses;
  for (int block = 0; block < std::ssize(keys); ++block) {
    for (int cell = 0; cell < std::ssize(keys[block]); ++cell) {
      const auto next_stretch = std::upper_bound(splitters.begin(), splitters.end(), keys[block][cell]);
      addresses[static_cast<int>(next_stretch - splitters.begin())].push_back({communicator.rank(), block, cell});
    }
  }
  return deliver(communicator, std::move(addresses));
}

/// The block's different cells in the order of their keys. `kept` gets the one that stands for each cell.
std::vector<int> distinct_cells(const Mesh& mesh, const CellBlock& block, const std::vector<std::uint64_t>& keys,
                                std::vector<int>& kept) {
  const auto vertex_set = [&](int cell) {
    std::array<std::int64_t, 8> set{};
    auto* end = set.begin();
    for (const std::int32_t vertex : block.vertices_of(cell)) *end++ = mesh.global_vertices[vertex];
    std::sort(set.begin(), set.end());
    return set;
  };
  using Entry = std::pair<std::uint64_t, int>;
  std::vector<Entry> order(block.count);
  for (int cell = 0; cell < block.count; ++cell) order[cell] = {keys[cell], cell};
  tbb::parallel_sort(order.begin(), order.end());
  std::vector<int> cells;
  kept.resize(block.count);
  std::vector<std::pair<std::array<std::int64_t, 8>, int>> tied;  // the cells with one key, by their vertices
  for (auto entry = order.begin(); entry != order.end();) {
    tied.clear();
    for (const std::uint64_t key = entry->first; entry != order.end() && entry->first == key; ++entry)
      tied.push_back({{}, entry->second});
    if (tied.size() > 1) {
      for (auto& [vertices, cell] : tied) vertices = vertex_set(cell);
      std::sort(tied.begin(), tied.end());
    }
    for (std::size_t i = 0; i < tied.size(); ++i) {
      if (i == 0 || tied[i].first != tied[i - 1].first) cells.push_back(tied[i].second);
      kept[tied[i].second] = cells.back();
    }
  }
  return cells;
}

Mesh in_curve_order(Mesh mesh, const CurveKeys& keys) {
  CellTable cells, kept(keys.size());
  for (std::size_t b = 0; b < keys.size(); ++b) cells.push_back(distinct_cells(mesh, mesh.blocks[b], keys[b], kept[b]));
  for (Group& group : mesh.groups)
    for (Entity& member : group.members) member.cell = kept[member.block][member.cell];
  keep_cells(mesh, cells);
  for (Group& group : mesh.groups)
    group.members.erase(std::unique(group.members.begin(), group.members.end()), group.members.end());
  return mesh;
}

}  // namespace

Mesh spread_along_curve(Mesh mesh) {
  const Communicator communicator = mesh.communicator;
  const BoundingBox box = bounding_box(mesh);
  if (communicator.size() > 1) {
    const plex::Migration migration(mesh, cells_on_stretch(curve_keys(mesh, box), communicator));
    migration.move(mesh);
  }
  communicator.together([&] {
    const CurveKeys keys = curve_keys(mesh, box);
    mesh = in_curve_order(std::move(mesh), keys);
  });
  return mesh;
}

}  // namespace lobatto
