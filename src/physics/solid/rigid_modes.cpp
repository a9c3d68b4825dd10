#include "physics/solid/rigid_modes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/large_vector.h"
#include "mesh/geometry/geometry.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

std::vector<PartExtent> part_extents(const Mesh& mesh, const Parts& parts) {
  // [part][-lower, upper]
  std::vector<double> reach(6 * static_cast<std::size_t>(parts.count), -std::numeric_limits<double>::infinity());
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    const auto add_cell = [&](std::int64_t cell, std::vector<std::pair<int, BoundingBox>>& runs) {
      const BoundingBox box = bounding_box(mesh.blocks[block].coordinates_of(static_cast<int>(cell)));
      if (runs.empty() || runs.back().first != parts.part[block][cell]) runs.emplace_back(parts.part[block][cell], box);
      enlarge(runs.back().second, box.lower, box.upper);
    };
    for (const auto& [part, run] : collected<std::pair<int, BoundingBox>>(mesh.blocks[block].count, 4096, add_cell)) {
      double* box = &reach[6 * static_cast<std::size_t>(part)];
      for (int i = 0; i < 6; ++i) box[i] = std::max(box[i], i < 3 ? -run.lower[i] : run.upper[i - 3]);
    }
  }
  mesh.communicator.reduce(std::span(reach), MPI_MAX);
  std::vector<PartExtent> extents;
  for (const double* box = reach.data(); box != reach.data() + reach.size(); box += 6)
    extents.push_back({{(box[3] - box[0]) / 2, (box[4] - box[1]) / 2, (box[5] - box[2]) / 2},
                       std::hypot(box[3] + box[0], box[4] + box[1], box[5] + box[2])});
  return extents;
}

}  // namespace

std::vector<int> absent_rigid_modes(const Mesh& mesh) {
  if (mesh.is_axisymmetric) return {0, 2, 3, 4, 5};
  if (mesh.dimension == 2) return {2, 3, 4};
  return {};
}

RigidMode PartExtent::displacement(const Point& at, const Point& direction) const {
  const Point turn = plus_scaled({}, 1 / size, cross(difference(at, centre), direction));
  return {direction[0], direction[1], direction[2], turn[0], turn[1], turn[2]};
}

SupportStiffness::SupportStiffness(const SolidModel& model, const Parts& parts)
    : parts_(&parts), extents_(part_extents(*model.mesh, parts)), open_(parts.count), sums_(36 * extents_.size()) {
  for (const Support& support : model.supports) {
    if (support.surface) continue;
    for (const Group* group : support.groups)
      for (const Entity& member : group->members)
        for (const Point& at : held_coordinates(*model.mesh, *group, member))
          add(part_of(member), extents_[part_of(member)].displacement(at, support.direction));
    close_support();
  }
  for (const SurfaceLoad& load : model.loads) {
    if (!load.spring.is_zero()) add_springs(load, model);
    close_support();
  }
  for (const GroundSpring& spring : model.ground_springs) pin(part_of(spring.cell), spring.at);
  close_support();
}

void SupportStiffness::add_springs(const SurfaceLoad& load, const SolidModel& model) {
  for (const Batch& batch : batches_of(*model.mesh, load.dimension, load.faces)) {
    MappedRule rule(batch, 3);
    for (const int cell : batch.cells)
      for (const Point& at : rule.positions(cell))
        if (load.spring(at) != 0 && !model.is_on_axis(at)) pin(part_of({batch.block, cell, 0}), at);
  }
}

void SupportStiffness::add_curved_supports(const SolidModel& model) {
  for (const Support& support : model.supports) {
    if (!support.surface) continue;
    for (const SlidingSurface::Face& face : support.surface->faces())
      for (std::size_t node = 0; node < face.normals.size(); ++node)
        add(part_of(face.entity),
            extents_[part_of(face.entity)].displacement(face.positions[node], face.normals[node]));
    close_support();
  }
}

void SupportStiffness::pin(int part, const Point& at) {
  for (const Point& axis : coordinate_axes) add(part, extents_[part].displacement(at, axis));
}

void SupportStiffness::repeat(int part, const Point& shift) {
  for (const Point& axis : coordinate_axes) {
    const Point turn = plus_scaled({}, 1 / extents_[part].size, cross(shift, axis));
    add(part, {0, 0, 0, turn[0], turn[1], turn[2]});
  }
}

void SupportStiffness::guide(int part, const Point& through, const Point& axis) {
  const PartExtent& extent = extents_[part];
  for (const double side : {-0.5, 0.5}) {
    const Point at = plus_scaled(through, dot(difference(extent.centre, through), axis) + side * extent.size, axis);
    for (const Point& other : coordinate_axes) add(part, extent.displacement(at, cross(axis, other)));
  }
}

void SupportStiffness::add(int part, const RigidMode& row) {
  OpenSum& sum = open_[part];
  for (int i = 0; i < 6; ++i)
    for (int j = 0; j < 6 && row[i] != 0; ++j)  // most supports act along an axis, and half of their row is 0
      if (row[j] != 0) sum.gram[6 * i + j] += static_cast<long double>(row[i]) * row[j];
  ++sum.count;
}

void SupportStiffness::close_support() {
  for (std::size_t part = 0; part < open_.size(); ++part) {
    for (int k = 0; open_[part].count > 0 && k < 36; ++k)
      sums_[36 * part + k] += static_cast<double>(open_[part].gram[k] / open_[part].count);
    open_[part] = {};
  }
}

void SupportStiffness::gather(const Communicator& communicator) {
  close_support();
  communicator.reduce(std::span(sums_), MPI_SUM);
}

RigidModeGram SupportStiffness::of(int part) const {
  RigidModeGram gram{};
  std::copy_n(&sums_[36 * static_cast<std::size_t>(part)], 36, gram.begin());
  return gram;
}

}  // namespace lobatto
