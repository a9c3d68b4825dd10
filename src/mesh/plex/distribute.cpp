#include "mesh/plex/distribute.h"

#include <algorithm>
#include <stdexcept>

#include "base/phase.h"
#include "mesh/plex/partition.h"

namespace lobatto {
namespace {

/// [block]: the values that a cell has in `table`. Throws on every rank unless all cells agree. Collective.
template <class T>
std::vector<std::int64_t> values_per_cell(const Mesh& mesh, const std::vector<std::vector<T>>& table) {
  const std::size_t blocks = mesh.blocks.size();
  bool fits = table.size() == blocks;
  std::vector<std::int64_t> widths(blocks);
  for (std::size_t b = 0; fits && b < blocks; ++b) widths[b] = std::ssize(table[b]) / std::max(mesh.blocks[b].count, 1);
  mesh.communicator.reduce(std::span(widths), MPI_MAX);
  for (std::size_t b = 0; fits && b < blocks; ++b) fits = std::ssize(table[b]) == widths[b] * mesh.blocks[b].count;
  if (!mesh.communicator.all(fits))
    throw std::invalid_argument("rebalance needs the same number of values for every cell of a block");
  return widths;
}

/// Collective.
void require_valid_weights(const Mesh& mesh, const CellTable& weights) {
  if (mesh.communicator.all(weights.empty())) return;
  bool is_valid = weights.size() == mesh.blocks.size();
  for (std::size_t b = 0; is_valid && b < weights.size(); ++b)
    is_valid = std::ssize(weights[b]) == mesh.blocks[b].count &&
               std::all_of(weights[b].begin(), weights[b].end(), [](int weight) { return weight > 0; });
  if (!mesh.communicator.all(is_valid)) throw std::invalid_argument("rebalance needs a positive weight for every cell");
}

}  // namespace

Mesh distribute(Mesh mesh) {
  rebalance(mesh, {});
  return mesh;
}

void rebalance(Mesh& mesh, std::span<CellData> data, const CellTable& weights) {
  const Phase phase("MeshPartition");
  const int blocks = static_cast<int>(mesh.blocks.size());
  require_valid_weights(mesh, weights);
  std::vector<std::vector<std::int64_t>> widths;
  for (const CellData& table : data) widths.push_back(values_per_cell(mesh, table));
  if (mesh.communicator.size() > 1) {
    const plex::Migration migration(mesh, plex::partition(mesh, weights));
    migration.move(mesh);
    for (std::size_t table = 0; table < data.size(); ++table)
      for (int block = 0; block < blocks; ++block) migration.move(block, widths[table][block], data[table][block]);
  }
  put_partition_boundary_first(mesh, data);
}

void put_partition_boundary_first(Mesh& mesh, std::span<CellData> data) {
  if (mesh.communicator.size() == 1 && mesh.periodic.empty()) return;
  const CellTable order = put_partition_boundary_first(mesh);
  for (CellData& table : data)
    for (int block = 0; block < std::ssize(mesh.blocks); ++block)
      table[block] = rows_of(table[block], mesh.blocks[block].count, order[block]);
}

}  // namespace lobatto
