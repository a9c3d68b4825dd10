#include "mesh/plex/partition.h"

#include <dlfcn.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/exchange.h"
#include "base/log.h"
#include "mesh/geometry/geometry.h"
#include "mesh/plex/face_plex.h"
#include "mesh/plex/vertex_plex.h"

namespace lobatto::plex {
namespace {

using petsc::check;

/// With fewer cells a rank, a parallel partitioner's messages cost more than its work.
constexpr std::int64_t fewest_cells_to_partition = 20000;

/// PETSc numbers cells and faces together, and a hexahedron may bring six faces.
constexpr std::int64_t most_cells = std::numeric_limits<PetscInt>::max() / 7;

/// At high degree, a cell's share of the nodes is in proportion to the size of its reference cell.
int weight_of(Shape shape) {
  switch (shape) {
    case Shape::hexahedron: return 6;
    case Shape::prism: return 3;
    case Shape::pyramid:
    case Shape::quadrilateral: return 2;
    default: return 1;
  }
}

/// value_of(block, cell) for each cell of this rank's run. Collective.
template <class ValueOf>
auto values_in_run(const Mesh& mesh, const CellRuns& runs, const ValueOf& value_of) {
  Mail<decltype(value_of(0, 0))> mail;
  std::int64_t number = mesh.communicator.offset(local_cell_count(mesh));
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
      mail[runs.rank_of(number++)].push_back(value_of(block, cell));
  return deliver(mesh.communicator, std::move(mail));
}

std::vector<CellAddress> addresses_in_run(const Mesh& mesh, const CellRuns& runs) {
  return values_in_run(mesh, runs, [&](int block, int cell) {
    return CellAddress{mesh.communicator.rank(), block, cell};
  });
}

/// PETSc weighs a cell by its unknowns in the DM's local section.
void set_weights(DM dm, const Mesh& mesh, const CellRuns& runs, const CellTable& given) {
  std::vector<int> weights = values_in_run(mesh, runs, [&](int block, int cell) {
    return given.empty() ? weight_of(mesh.blocks[block].shape) : given[block][cell];
  });
  // Partitioners add the weights up in a PetscInt.
  const std::int64_t total = mesh.communicator.sum(std::accumulate(weights.begin(), weights.end(), std::int64_t{0}));
  const std::int64_t divisor = 1 + total / (std::numeric_limits<PetscInt>::max() / 2);
  for (int& weight : weights) weight = std::max(1, static_cast<int>(weight / divisor));
  check(DMSetLocalSection(dm, make_section(weights).get()));
}

/// Debian's 64-bit PETSc is linked with a 32-bit Scotch, and crashes when it calls that.
bool scotch_has_petscs_integers() {
  const auto size = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "SCOTCH_numSizeof"));
  return size == nullptr || size() == sizeof(PetscInt);
}

PetscPartitioner partitioner_from_options(DM dm, bool has_cells_to_spare) {
  PetscPartitioner partitioner = nullptr;
  check(DMPlexGetPartitioner(dm, &partitioner));
  // A graph partitioner may put two cells on one rank while it leaves another empty.
  if (!has_cells_to_spare) check(PetscPartitionerSetType(partitioner, PETSCPARTITIONERSIMPLE));
  check(PetscPartitionerSetFromOptions(partitioner));
  PetscPartitionerType type = nullptr;
  check(PetscPartitionerGetType(partitioner, &type));
  if (std::string_view(type) == PETSCPARTITIONERSIMPLE && has_cells_to_spare) {
    log::notice(
        "PETSc is using no graph partitioner, so the mesh is cut along a space-filling curve. "
        "With PT-Scotch or ParMETIS the ranks would exchange less.");
  } else if (std::string_view(type) == PETSCPARTITIONERPTSCOTCH && !scotch_has_petscs_integers()) {
    log::notice(
        "PETSc and its Scotch differ in the width of integers, so the mesh is cut along a space-filling curve.");
    check(PetscPartitionerSetType(partitioner, PETSCPARTITIONERSIMPLE));
  }
  return partitioner;
}

bool options_tune_the_partitioner() {
  char* text = nullptr;
  check(PetscOptionsGetAll(nullptr, &text));
  const std::string options = text;
  check(PetscFree(text));
  return options.find("partition") != std::string::npos || options.find("-dm_") != std::string::npos;
}

/// A cell of some rank, and the rank that it goes to.
struct Assignment {
  int block = 0;
  int cell = 0;
  int rank = 0;
};

/// This rank's cells, by ascending new rank. Collective.
std::vector<Assignment> assign_ranks(const Mesh& mesh, const CellRuns& runs, const CellTable& weights) {
  const Communicator& communicator = mesh.communicator;
  const std::vector<CellAddress> addresses = addresses_in_run(mesh, runs);
  const OwnedDM dm = make_face_plex(mesh, runs, static_cast<PetscInt>(addresses.size()));
  if (!weights.empty() || mesh.blocks.size() > 1) set_weights(dm.get(), mesh, runs, weights);
  OwnedSection sizes;
  OwnedIS cells;
  check(PetscSectionCreate(communicator.handle(), sizes.out()));
  try {
    PetscPartitioner partitioner = partitioner_from_options(dm.get(), global_cell_count(mesh) > communicator.size());
    check(PetscPartitionerDMPlexPartition(partitioner, dm.get(), nullptr, sizes.get(), cells.out()));
  } catch (const std::runtime_error& failure) {
    if (!options_tune_the_partitioner()) throw;
    throw input_error({}, failure.what(), "Check the PETSc options after --; adding -help there lists them.");
  }
  Mail<Assignment> mail;
  const PetscInt* listed = nullptr;
  check(ISGetIndices(cells.get(), &listed));
  for (int rank = 0; rank < communicator.size(); ++rank) {
    PetscInt first = 0, size = 0;
    check(PetscSectionGetOffset(sizes.get(), rank, &first));
    check(PetscSectionGetDof(sizes.get(), rank, &size));
    for (const PetscInt cell : std::span(listed + first, size))
      mail[addresses[cell].rank].push_back({addresses[cell].block, addresses[cell].cell, rank});
  }
  check(ISRestoreIndices(cells.get(), &listed));
  std::vector<Assignment> assignments = deliver(communicator, std::move(mail));
  std::ranges::stable_sort(assignments, {}, &Assignment::rank);
  return assignments;
}

/// Makes DMPlexDistribute send the cells of the mesh's DMPlex to their assigned ranks.
void impose_partition(DM dm, const Mesh& mesh, const std::vector<Assignment>& assignments) {
  std::vector<PetscInt> first_cells{0}, sizes(mesh.communicator.size()), cells;
  for (const CellBlock& block : mesh.blocks) first_cells.push_back(first_cells.back() + block.count);
  cells.reserve(assignments.size() + 1);  // PETSc takes a null list for a missing one
  for (const Assignment& assignment : assignments) {
    ++sizes[assignment.rank];
    cells.push_back(first_cells[assignment.block] + assignment.cell);
  }
  PetscPartitioner partitioner = nullptr;
  check(DMPlexGetPartitioner(dm, &partitioner));
  check(PetscPartitionerSetType(partitioner, PETSCPARTITIONERSHELL));
  check(PetscPartitionerShellSetPartition(partitioner, mesh.communicator.size(), sizes.data(), cells.data()));
}

/// Sends each cell's address through the star forest of DMPlexDistribute. Cells are the first points on both sides.
std::vector<CellAddress> follow_cells(const Mesh& mesh, const StarForest& migration, DM distributed) {
  std::vector<CellAddress> addresses;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
      addresses.push_back({mesh.communicator.rank(), block, cell});
  std::vector<PetscInt> cells(addresses.size());
  std::iota(cells.begin(), cells.end(), 0);
  StarForest of_cells;
  check(
      PetscSFCreateEmbeddedRootSF(migration.get(), static_cast<PetscInt>(cells.size()), cells.data(), of_cells.out()));
  PetscInt count = 0;
  check(DMPlexGetHeightStratum(distributed, 0, nullptr, &count));
  std::vector<CellAddress> arrivals(count);
  broadcast_items(of_cells, sizeof(CellAddress), addresses.data(), arrivals.data());
  return arrivals;
}

}  // namespace

std::vector<CellAddress> partition(const Mesh& mesh, const CellTable& weights) {
  const int ranks = mesh.communicator.size();
  const std::int64_t total = global_cell_count(mesh), even_share = (total - 1) / ranks + 1;
  const std::int64_t vertices = mesh.communicator.sum(std::int64_t{std::ssize(mesh.global_vertices)});
  if (total > most_cells || total + vertices > std::numeric_limits<PetscInt>::max()) {
    log::notice(
        "the mesh has too many cells for this PETSc's 32-bit DMPlex, so it is cut along a space-filling curve.");
    return addresses_in_run(mesh, {even_share});
  }
  const std::vector<Assignment> assignments =
      assign_ranks(mesh, {std::max(even_share, fewest_cells_to_partition)}, weights);
  const OwnedDM dm = make_vertex_plex(mesh);
  impose_partition(dm.get(), mesh, assignments);
  OwnedDM distributed;
  StarForest migration;
  check(DMPlexDistribute(dm.get(), 0, migration.out(), distributed.out()));
  return follow_cells(mesh, migration, distributed.get());
}

}  // namespace lobatto::plex
