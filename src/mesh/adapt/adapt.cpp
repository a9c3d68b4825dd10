#include "mesh/adapt/adapt.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/phase.h"
#include "mesh/adapt/bisection/bisection.h"
#include "mesh/adapt/halving/halving.h"
#include "mesh/adapt/halving/lineage.h"
#include "mesh/adapt/subdivision.h"
#include "mesh/footprint.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// A cell's size over its distance from the origin. A smaller cell's Jacobian would have under five digits.
constexpr double least_relative_size = 1e-11;
constexpr int most_halvings = 16;
/// The most cells on a rank, over the mean, that are worth no new partition.
constexpr double tolerated_imbalance = 1.1;

int possible_halvings(std::span<const Point> nodes, int wanted) {
  const BoundingBox box = bounding_box(nodes);
  const double size = length_of(difference(box.upper, box.lower));
  int halvings = std::min(wanted, most_halvings);
  while (halvings > 0 && std::ldexp(size, -halvings) < least_relative_size * length_of(nodes[0])) --halvings;
  return halvings;
}

void settle_halvings(const Mesh& mesh, CellTable& halvings) {
  Footprint footprint;
  for (int b = 0; b < std::ssize(mesh.blocks); ++b) {
    const CellBlock& block = mesh.blocks[b];
    double children = 0;
    for (int cell = 0; cell < block.count; ++cell) {
      int& count = halvings.at(b).at(cell);
      count = count > 0 ? possible_halvings(block.coordinates_of(cell), count) : 0;
      children += std::ldexp(1.0, mesh.dimension * count);
    }
    footprint.add(block.shape, block.order, children);
  }
  footprint.require_room(mesh.source, "Ask for less accuracy, or use more ranks and nodes.");
  // A group has one dimension, so all its mid-side nodes must become vertices at once.
  for (const Group& group : mesh.groups)
    if (group.origin.holds_middles)
      for (const Entity& member : group.members)
        halvings[member.block][member.cell] = std::max(halvings[member.block][member.cell], 1);
}

bool is_out_of_balance(const Mesh& mesh) {
  const Communicator& communicator = mesh.communicator;
  const auto cells = static_cast<double>(local_cell_count(mesh));
  return communicator.max(cells) > tolerated_imbalance * communicator.sum(cells) / communicator.size() + 1;
}

/// Makes the children, and replaces the fields by theirs. Collective.
AdaptedMesh subdivided(const Mesh& coarse, Subdivision subdivision, std::span<CarriedField> fields) {
  AdaptedMesh fine;
  coarse.communicator.together([&] {
    fine.mesh = mesh_of_children(coarse, subdivision);
    for (CarriedField& field : fields) field.values = values_on_children(coarse, subdivision, field);
  });
  fine.lineage = std::move(subdivision.lineage);
  return fine;
}

/// One level after another. Collective.
AdaptedMesh halved(const Mesh& coarse, CellTable halvings, std::span<CarriedField> fields) {
  const auto has_work = [](const std::vector<int>& counts) { return std::ranges::any_of(counts, std::identity()); };
  AdaptedMesh fine = subdivided(coarse, halving::halve(coarse, halvings), fields);
  while (coarse.communicator.any(std::ranges::any_of(halvings, has_work))) {
    fine.mesh.hanging = halving::find_hanging(fine.mesh, std::move(fine.lineage));
    fine = subdivided(fine.mesh, halving::halve(fine.mesh, halvings), fields);
  }
  return fine;
}

}  // namespace

bool has_only_simplices(const Mesh& mesh) {
  return std::ranges::all_of(mesh.blocks, [&](const CellBlock& block) {
    return std::ssize(reference_cell(block.shape).vertices) == mesh.dimension + 1;
  });
}

AdaptedMesh refine_marked(const AdaptedMesh& coarse, CellTable halvings, std::span<CarriedField> fields) {
  const Phase phase("MeshAdapt");
  coarse.mesh.communicator.together([&] { settle_halvings(coarse.mesh, halvings); });
  const bool is_bisected = has_only_simplices(coarse.mesh);
  AdaptedMesh fine = is_bisected ? subdivided(coarse.mesh, bisect(coarse, halvings), fields)
                                 : halved(coarse.mesh, std::move(halvings), fields);

  std::vector<CellData> data;
  for (CarriedField& field : fields) data.push_back(std::move(field.values));
  data.push_back(std::move(fine.lineage));
  if (is_out_of_balance(fine.mesh)) {
    if (!is_bisected) fine.mesh.hanging = halving::find_hanging(fine.mesh, data.back());  // for the partitioner
    rebalance(fine.mesh, data);
  } else {
    put_partition_boundary_first(fine.mesh, data);
  }
  for (std::size_t i = 0; i < fields.size(); ++i) fields[i].values = std::move(data[i]);
  if (is_bisected) return {std::move(fine.mesh), std::move(data.back())};
  fine.mesh.hanging = halving::find_hanging(fine.mesh, std::move(data.back()));
  return {std::move(fine.mesh)};
}

}  // namespace lobatto
