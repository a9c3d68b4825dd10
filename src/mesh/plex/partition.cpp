#include "mesh/plex/partition.h"

#include <dlfcn.h>
#include <petscpartitioner.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string_view>

#include "base/log.h"
#include "base/petsc.h"
#include "mesh/geometry/geometry.h"
#include "mesh/topology/spread_topology.h"

namespace lobatto {
namespace {

using petsc::check;
using OwnedSection = petsc::Owned<PetscSection, PetscSectionDestroy>;
using OwnedPartitioner = petsc::Owned<PetscPartitioner, PetscPartitionerDestroy>;

/// With fewer rows a rank, a partitioner's messages cost more than its work.
constexpr std::int64_t fewest_graph_rows = 20000;

/// The cells' graph, in runs of `share` rows from the root on; the last ranks may have none.
struct CellGraph {
  std::int64_t share = 0;
  std::vector<PetscInt> offsets;
  std::vector<PetscInt> neighbours;
  std::vector<char> weights;

  int rank_of(std::int64_t cell) const { return static_cast<int>(cell / share); }
  PetscInt rows() const { return static_cast<PetscInt>(weights.size()); }
};

/// A cell's share of the nodes, at high degree, is in proportion to its reference cell's size.
char weight_of(Shape shape) {
  switch (shape) {
    case Shape::hexahedron: return 6;
    case Shape::prism: return 3;
    case Shape::pyramid:
    case Shape::quadrilateral: return 2;
    default: return 1;
  }
}

CellGraph graph_of(const Mesh& mesh, std::int64_t first_cell, std::int64_t share) {
  CellGraph graph;
  graph.share = share;
  Mail<char> weights;
  for (const CellBlock& block : mesh.blocks)
    for (int cell = 0; cell < block.count; ++cell)
      weights[graph.rank_of(first_cell++)].push_back(weight_of(block.shape));
  graph.weights = deliver(mesh.communicator, std::move(weights));

  using Edge = std::array<PetscInt, 2>;
  Mail<Edge> found;
  SpreadTopology(mesh).for_each_face([&](std::span<const Holder> sides) {
    for (std::size_t side = 1; side < sides.size(); ++side) {  // sheets that meet along an edge form a chain
      const auto a = static_cast<PetscInt>(sides[side - 1].cell), b = static_cast<PetscInt>(sides[side].cell);
      found[graph.rank_of(a)].push_back({a, b});
      found[graph.rank_of(b)].push_back({b, a});
    }
  });
  std::vector<Edge> edges = deliver(mesh.communicator, std::move(found));
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  graph.offsets.resize(graph.rows() + 1);
  graph.neighbours.reserve(edges.size() + 1);  // partitioners take a null list for a missing one
  for (const auto& [cell, neighbour] : edges) {
    ++graph.offsets[cell % share + 1];
    graph.neighbours.push_back(neighbour);
  }
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  return graph;
}

OwnedSection weights_of(const CellGraph& graph) {
  OwnedSection weights;
  check(PetscSectionCreate(PETSC_COMM_SELF, weights.out()));
  check(PetscSectionSetChart(weights.get(), 0, graph.rows()));
  for (PetscInt row = 0; row < graph.rows(); ++row) check(PetscSectionSetDof(weights.get(), row, graph.weights[row]));
  check(PetscSectionSetUp(weights.get()));
  return weights;
}

/// Debian's 64-bit PETSc is linked with a 32-bit Scotch, and crashes when it calls that.
bool scotch_has_petscs_integers() {
  const auto size = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "SCOTCH_numSizeof"));
  return size == nullptr || size() == sizeof(PetscInt);
}

OwnedPartitioner make_partitioner(const Communicator& communicator) {
  OwnedPartitioner partitioner;
  check(PetscPartitionerCreate(communicator.handle(), partitioner.out()));
  try {
    check(PetscPartitionerSetFromOptions(partitioner.get()));
  } catch (const std::runtime_error& failure) {
    throw input_error({}, failure.what(), "Check the PETSc options after --; adding -help there lists them.");
  }
  PetscPartitionerType type = nullptr;
  check(PetscPartitionerGetType(partitioner.get(), &type));
  if (std::string_view(type) == PETSCPARTITIONERSIMPLE) {
    log::notice(
        "PETSc is using no graph partitioner, so the mesh is cut along a space-filling curve. "
        "With PT-Scotch or ParMETIS the ranks would exchange less.");
  } else if (std::string_view(type) == PETSCPARTITIONERPTSCOTCH && !scotch_has_petscs_integers()) {
    log::notice(
        "PETSc and its Scotch differ in the width of integers, so the mesh is cut along a space-filling curve.");
    check(PetscPartitionerSetType(partitioner.get(), PETSCPARTITIONERSIMPLE));
  }
  return partitioner;
}

/// [row]: its rank.
std::vector<int> cut_graph(CellGraph& graph, bool is_weighted, const Communicator& communicator) {
  const OwnedPartitioner partitioner = make_partitioner(communicator);
  const OwnedSection weights = is_weighted ? weights_of(graph) : OwnedSection();
  OwnedSection sizes;
  petsc::Owned<IS, ISDestroy> rows;
  check(PetscSectionCreate(communicator.handle(), sizes.out()));
#if PETSC_VERSION_GE(3, 21, 0)
  check(PetscPartitionerPartition(partitioner.get(), communicator.size(), graph.rows(), graph.offsets.data(),
                                  graph.neighbours.data(), weights.get(), nullptr, nullptr, sizes.get(), rows.out()));
#else
  check(PetscPartitionerPartition(partitioner.get(), communicator.size(), graph.rows(), graph.offsets.data(),
                                  graph.neighbours.data(), weights.get(), nullptr, sizes.get(), rows.out()));
#endif
  std::vector<int> ranks(graph.rows());
  const PetscInt* listed = nullptr;
  check(ISGetIndices(rows.get(), &listed));
  for (int rank = 0; rank < communicator.size(); ++rank) {
    PetscInt first = 0, size = 0;
    check(PetscSectionGetOffset(sizes.get(), rank, &first));
    check(PetscSectionGetDof(sizes.get(), rank, &size));
    for (PetscInt entry = first; entry < first + size; ++entry) ranks[listed[entry]] = rank;
  }
  check(ISRestoreIndices(rows.get(), &listed));
  return ranks;
}

/// The ranks of `cells`, which are this rank's, by their numbers among all `total`.
std::vector<int> choose_ranks(const Mesh& mesh, const std::vector<std::int64_t>& cells, std::int64_t total) {
  const Communicator& communicator = mesh.communicator;
  if (total <= communicator.size()) return {cells.begin(), cells.end()};
  if (total > std::numeric_limits<PetscInt>::max() / 6) {  // its edges and weights are summed
    log::notice(
        "the mesh has too many cells for this PETSc's 32-bit partitioner, so it is cut along a space-filling curve.");
    return std::vector<int>(cells.size(), communicator.rank());
  }
  const std::int64_t share = std::max((total - 1) / communicator.size() + 1, fewest_graph_rows);
  CellGraph graph = graph_of(mesh, cells.empty() ? 0 : cells[0], share);
  const std::vector<int> ranks = cut_graph(graph, mesh.blocks.size() > 1, communicator);
  return ask_ranks(
      communicator, cells, [&](std::int64_t cell) { return graph.rank_of(cell); },
      [&](std::int64_t cell) { return ranks[cell % share]; });
}

}  // namespace

CellTable partition(const Mesh& mesh) {
  const std::int64_t count = local_cell_count(mesh);
  std::vector<std::int64_t> cells(count);
  std::iota(cells.begin(), cells.end(), mesh.communicator.offset(count));
  const std::vector<int> ranks = choose_ranks(mesh, cells, global_cell_count(mesh));
  CellTable table;
  auto next = ranks.begin();
  for (const CellBlock& block : mesh.blocks) {
    table.emplace_back(next, next + block.count);
    next += block.count;
  }
  return table;
}

bool partitioner_is_chosen() { return petsc::user_gave("-petscpartitioner_type"); }

}  // namespace lobatto
