#include "mesh/plex/migration.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "basis/element.h"
#include "mesh/topology/number_index.h"

namespace lobatto::plex {

using petsc::check;

Migration::Migration(const Mesh& mesh, std::vector<CellAddress> arrivals) : communicator_(mesh.communicator) {
  if (!std::is_sorted(arrivals.begin(), arrivals.end())) std::stable_sort(arrivals.begin(), arrivals.end());
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    std::vector<PetscSFNode> roots;
    for (const CellAddress& address : arrivals)
      if (address.block == block) roots.push_back({address.rank, address.cell});
    const int count = mesh.blocks[block].count;
    blocks_.push_back({make_star_forest(communicator_, count, roots), count, static_cast<int>(roots.size())});
  }
}

void Migration::require_indexable(std::size_t bytes) {
  if (bytes / sizeof(int) > static_cast<std::size_t>(std::numeric_limits<PetscInt>::max()))
    throw resource_error("one rank's cells have more data than PETSc's 32-bit indices can address",
                         "Use more ranks, or a PETSc with 64-bit indices.");
}

template <class Record, class CellOf>
std::vector<Record> Migration::move_records(int block, std::vector<Record> records, const CellOf& cell_of) const {
  if (communicator_.all(records.empty())) return {};
  const Block& cells = blocks_[block];
  std::stable_sort(records.begin(), records.end(), [&](Record a, Record b) { return cell_of(a) < cell_of(b); });
  std::vector<int> counts(cells.before);
  for (Record& record : records) ++counts[cell_of(record)];
  const OwnedSection before = make_section(counts);

  OwnedSection after;
  StarForest forest;
  PetscInt* root_offsets = nullptr;
  PetscInt total = 0;
  check(PetscSectionCreate(PETSC_COMM_SELF, after.out()));
  check(PetscSFDistributeSection(cells.forest.get(), before.get(), &root_offsets, after.get()));
  check(PetscSFCreateSectionSF(cells.forest.get(), before.get(), root_offsets, after.get(), forest.out()));
  check(PetscFree(root_offsets));
  check(PetscSectionGetStorageSize(after.get(), &total));
  std::vector<Record> moved;
  communicator_.together([&] {
    require_indexable(std::max<std::size_t>(records.size(), total) * sizeof(Record));
    moved.resize(total);
  });
  broadcast_items(forest, sizeof(Record), records.data(), moved.data());

  auto record = moved.begin();
  for (int cell = 0; cell < cells.after; ++cell) {
    PetscInt count = 0;
    check(PetscSectionGetDof(after.get(), cell, &count));
    for (; count > 0; --count) cell_of(*record++) = cell;
  }
  return moved;
}

void Migration::move_cells(Mesh& mesh) const {
  NumberIndex vertices;
  for (int b = 0; b < std::ssize(mesh.blocks); ++b) {
    CellBlock& block = mesh.blocks[b];
    move(b, lagrange_element(block.shape, block.order).nodes().size(), block.coordinates);
    move(b, 1, block.source_ids);
    move(b, 1, block.source_lines);
    std::vector<std::int64_t> global(block.vertices.size());
    std::transform(block.vertices.begin(), block.vertices.end(), global.begin(),
                   [&](std::int32_t vertex) { return mesh.global_vertices[vertex]; });
    move(b, reference_cell(block.shape).vertices.size(), global);
    block.vertices = std::vector<std::int32_t>(global.size());
    std::transform(global.begin(), global.end(), block.vertices.begin(),
                   [&](std::int64_t vertex) { return vertices.add(vertex); });
    block.count = blocks_[b].after;
    block.partition_boundary_count = 0;
  }
  mesh.global_vertices = vertices.numbers();
}

void Migration::move_groups(Mesh& mesh) const {
  struct Membership {
    int cell, index, group;
  };
  std::vector<std::vector<Membership>> by_block(blocks_.size());
  for (int group = 0; group < std::ssize(mesh.groups); ++group)
    for (const Entity& member : std::exchange(mesh.groups[group].members, {}))
      by_block[member.block].push_back({member.cell, member.index, group});
  for (int block = 0; block < std::ssize(blocks_); ++block)
    for (const Membership& moved :
         move_records(block, std::move(by_block[block]), [](Membership& record) -> int& { return record.cell; }))
      mesh.groups[moved.group].members.push_back({block, moved.cell, moved.index});
}

void Migration::move_periodic_entities(Mesh& mesh) const {
  std::vector<std::vector<PeriodicEntity>> by_block(blocks_.size());
  for (const PeriodicEntity& periodic : std::exchange(mesh.periodic, {}))
    by_block[periodic.entity.block].push_back(periodic);
  for (int block = 0; block < std::ssize(blocks_); ++block)
    for (const PeriodicEntity& moved : move_records(block, std::move(by_block[block]),
                                                    [](PeriodicEntity& record) -> int& { return record.entity.cell; }))
      mesh.periodic.push_back(moved);
}

void Migration::move(Mesh& mesh) const {
  move_cells(mesh);
  move_groups(mesh);
  move_periodic_entities(mesh);
}

}  // namespace lobatto::plex
