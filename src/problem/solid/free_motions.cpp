#include "problem/solid/free_motions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "mesh/vectors.h"
#include "problem/binding/loose_parts.h"
#include "problem/sampling/describe.h"
#include "problem/sampling/mapped_points.h"
#include "problem/solid/periods.h"

namespace lobatto {
namespace {

/// A translation, then a rotation times the part's size.
using Screw = std::array<double, 6>;
/// The sum of the outer products of what some constraints measure of a screw, row by row.
using ScrewGram = std::array<double, 36>;

/// A support whose lever is under the root of this, relative to the part's size, is lost in round-off.
constexpr double least_resistance = 1e-13;

constexpr std::array<Point, 3> coordinate_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct PartExtent {
  Point centre;
  double size;
};

std::vector<PartExtent> part_extents(const Mesh& mesh, const Parts& parts) {
  // [part][-lower, upper]
  std::vector<double> reach(6 * static_cast<std::size_t>(parts.count), -std::numeric_limits<double>::infinity());
  for (const Batch& batch : cell_batches(mesh))
    for (const int cell : batch.cells) {
      double* box = &reach[6 * static_cast<std::size_t>(parts.part[batch.block][cell])];
      for (const Point& node : batch.cell_block().coordinates_of(cell))
        for (int i = 0; i < 6; ++i) box[i] = std::max(box[i], i < 3 ? -node[i] : node[i - 3]);
    }
  mesh.communicator.reduce(std::span(reach), MPI_MAX);
  std::vector<PartExtent> extents;
  for (const double* box = reach.data(); box != reach.data() + reach.size(); box += 6)
    extents.push_back({{(box[3] - box[0]) / 2, (box[4] - box[1]) / 2, (box[5] - box[2]) / 2},
                       std::hypot(box[3] + box[0], box[4] + box[1], box[5] + box[2])});
  return extents;
}

/// How firmly each part is held against each screw.
class Resistance {
 public:
  Resistance(const Mesh& mesh, const Parts& parts)
      : parts_(parts), extents_(part_extents(mesh, parts)), open_(parts.count), sums_(36 * extents_.size()) {}

  const PartExtent& extent(int part) const { return extents_[part]; }

  void hold(const Entity& cell, const Point& at, const Point& direction) {
    add(cell, direction, difference(at, extents_[part_of(cell)].centre), 1);
  }
  void pin(const Entity& cell, const Point& at) {
    for (const Point& axis : coordinate_axes) hold(cell, at, axis);
  }
  void join(const Period& period) {
    for (const Point& axis : coordinate_axes) add(period.vertex, axis, period.shift, 0);
  }

  /// What has been added since the last call counts as one support, however many nodes it has.
  void close_support() {
    for (std::size_t part = 0; part < open_.size(); ++part) {
      for (int k = 0; open_[part].count > 0 && k < 36; ++k)
        sums_[36 * part + k] += static_cast<double>(open_[part].gram[k] / open_[part].count);
      open_[part] = {};
    }
  }

  void gather(const Communicator& communicator) { communicator.reduce(std::span(sums_), MPI_SUM); }

  ScrewGram of(int part) const {
    ScrewGram gram{};
    std::copy_n(&sums_[36 * static_cast<std::size_t>(part)], 36, gram.begin());
    return gram;
  }

 private:
  struct OpenSum {
    std::array<long double, 36> gram{};
    std::int64_t count = 0;
  };

  int part_of(const Entity& cell) const { return parts_.part[cell.block][cell.cell]; }

  void add(const Entity& cell, const Point& direction, const Point& lever, double translation) {
    const Point turn = plus_scaled({}, 1 / extents_[part_of(cell)].size, cross(lever, direction));
    const Point shift = plus_scaled({}, translation, direction);
    const Screw row{shift[0], shift[1], shift[2], turn[0], turn[1], turn[2]};
    OpenSum& sum = open_[part_of(cell)];
    for (int k = 0; k < 36; ++k) sum.gram[k] += static_cast<long double>(row[k / 6]) * row[k % 6];
    ++sum.count;
  }

  const Parts& parts_;
  std::vector<PartExtent> extents_;
  std::vector<OpenSum> open_;
  std::vector<double> sums_;
};

void add_springs(const SurfaceLoad& load, const Mesh& mesh, Resistance& resistance) {
  for (const Batch& batch : batches_of(mesh, load.dimension, load.faces)) {
    MappedRule rule(batch, 3);
    for (const int cell : batch.cells)
      for (const Point& at : rule.positions(cell))
        if (load.spring(at) != 0) resistance.pin({batch.block, cell, 0}, at);
  }
}

Resistance resistance_of(const SolidModel& model, const Parts& parts) {
  const Mesh& mesh = *model.mesh;
  Resistance resistance(mesh, parts);
  for (const Support& support : model.supports) {
    for (const Group* group : support.groups)
      for (const Entity& member : group->members)
        for (const Point& at : entity_coordinates(mesh, group->dimension, member))
          resistance.hold(member, at, support.direction);
    resistance.close_support();
  }
  for (const SurfaceLoad& load : model.loads) {
    if (!load.spring.is_zero()) add_springs(load, mesh, resistance);
    resistance.close_support();
  }
  for (const Tether& tether : model.tethers) resistance.pin(tether.cell, tether.at);
  resistance.close_support();
  for (const Period& period : periods_of(mesh)) resistance.join(period);
  resistance.close_support();
  resistance.gather(mesh.communicator);
  return resistance;
}

/// A basis of the null space, by Gauss-Jordan elimination. The translations go first, so those that are free come out
/// pure.
std::vector<Screw> free_screws(ScrewGram gram, int dimension) {
  const auto at = [&](int row, int column) -> double& { return gram[6 * row + column]; };
  const double floor = least_resistance * std::max({1.0, at(0, 0), at(1, 1), at(2, 2)});
  std::vector<int> pivots;
  std::vector<int> unheld;
  for (std::vector<int> left : {dimension == 3 ? std::vector{0, 1, 2} : std::vector{0, 1},
                                dimension == 3 ? std::vector{3, 4, 5} : std::vector{5}}) {
    while (!left.empty()) {
      const int pivot = *std::max_element(left.begin(), left.end(), [&](int a, int b) { return at(a, a) < at(b, b); });
      if (at(pivot, pivot) <= floor) break;
      for (int row = 0; row < 6; ++row) {
        const double factor = row == pivot ? 0 : at(row, pivot) / at(pivot, pivot);
        for (int column = 0; column < 6; ++column) at(row, column) -= factor * at(pivot, column);
      }
      std::erase(left, pivot);
      pivots.push_back(pivot);
    }
    unheld.insert(unheld.end(), left.begin(), left.end());
  }
  std::vector<Screw> screws;
  for (const int column : unheld) {
    Screw& screw = screws.emplace_back();
    screw[column] = 1;
    for (const int pivot : pivots)
      if (pivot < 3 || column >= 3) screw[pivot] = -at(pivot, column) / at(pivot, pivot);
  }
  return screws;
}

/// To the digits that a reader wants, and without round-off.
Point rounded_to(const Point& point, double size) {
  const double step = std::pow(10, std::floor(std::log10(size)) - 5);
  Point result{};
  for (int i = 0; i < 3; ++i) result[i] = std::round(point[i] / step) * step + 0.0;
  return result;
}

std::string describe_direction(const Mesh& mesh, const Point& vector) {
  const Point unit = rounded_to(unit_vector(vector), 10);
  if (std::count(unit.begin(), unit.end(), 0.0) < 2) return describe_point(mesh, unit);
  return unit[0] != 0 ? "x" : unit[1] != 0 ? "y" : "z";
}

std::string describe_motion(const Mesh& mesh, const RigidMotion& motion) {
  const double rate = length_of(motion.rotation);
  if (rate == 0) return "translation along " + describe_direction(mesh, motion.translation);
  const Point pivot = plus_scaled(motion.centre, 1 / (rate * rate), cross(motion.rotation, motion.translation));
  const std::string through = describe_point(mesh, rounded_to(pivot, 1 / rate));
  if (mesh.dimension == 2) return "rotation about z through " + through;
  const bool advances = std::abs(dot(motion.rotation, motion.translation)) > 1e-6 * rate;
  return fmt::format("{} about {} through {}", advances ? "a screwing rotation" : "rotation",
                     describe_direction(mesh, motion.rotation), through);
}

/// "12 cells between ..., is free to move: ...", of the first part that is; empty if none is. Collective.
std::string describe_free_part(const SolidModel& model, const Parts& parts) {
  const Mesh& mesh = *model.mesh;
  const std::vector<RigidMotion> motions = free_motions(model, parts);
  if (motions.empty()) return {};
  std::vector<std::int32_t> held(parts.count, 1);
  for (const RigidMotion& motion : motions) held[motion.part] = 0;
  const int part = first_loose_part(mesh, parts, held);
  std::string names;
  for (const RigidMotion& motion : motions)
    if (motion.part == part) names += (names.empty() ? "" : "; ") + describe_motion(mesh, motion);
  if (parts.count == 1) return " is free to move: " + names;
  const std::string cells = describe_cells(mesh, [&](int block, int cell) { return parts.part[block][cell] == part; });
  return fmt::format(", with {}, is free to move: {}", cells, names);
}

/// A tether wherever pieces touch: one that can move even then is surely free. Collective.
std::vector<Tether> joints_between(const Mesh& mesh, const Parts& pieces) {
  const Space space = make_space(mesh, 2);  // the middle of a curved edge holds too
  std::vector<std::int32_t> range(2 * static_cast<std::size_t>(space.count), -pieces.count);  // [node][-least, most]
  const auto range_of = [&](std::size_t node) { return &range[2 * node]; };
  const std::vector<Batch> batches = cell_batches(mesh);
  for (const Batch& batch : batches) {
    const ClosureNodes nodes(batch, space);
    for (const int cell : batch.cells)
      for (int node = 0; node < nodes.size(); ++node) {
        std::int32_t* seen = range_of(nodes(cell, node));
        seen[0] = std::max(seen[0], -pieces.part[batch.block][cell]);
        seen[1] = std::max(seen[1], pieces.part[batch.block][cell]);
      }
  }
  combine_shared(space, std::span(range), Combine::max, 2);
  std::vector<Tether> joints;
  for (const Batch& batch : batches) {
    const ClosureNodes nodes(batch, space);
    MappedPoints map(batch, nodes.element().nodes());
    for (const int cell : batch.cells)
      for (int node = 0; node < nodes.size(); ++node)
        if (const std::int32_t* seen = range_of(nodes(cell, node)); - seen[0] != seen[1])
          joints.push_back({{batch.block, cell, 0}, map.positions(cell)[node]});
  }
  return joints;
}

}  // namespace

std::vector<RigidMotion> free_motions(const SolidModel& model, const Parts& parts) {
  const Resistance resistance = resistance_of(model, parts);
  std::vector<RigidMotion> motions;
  for (int part = 0; part < parts.count; ++part) {
    const auto& [centre, size] = resistance.extent(part);
    for (const Screw& screw : free_screws(resistance.of(part), model.dimension()))
      motions.push_back(
          {part, {screw[0], screw[1], screw[2]}, {screw[3] / size, screw[4] / size, screw[5] / size}, centre});
  }
  return motions;
}

void require_held(const SolidModel& model, const Place& place) {
  const Mesh& mesh = *model.mesh;
  const std::string hold = "Hold it against each with a displacement, a symmetry plane or a spring.";
  const std::string join =
      hold + " Parts that should touch must share their faces: in Gmsh, join them with BooleanFragments or Coherence.";
  const Parts parts = connected_parts(mesh);
  if (const std::string loose = describe_free_part(model, parts); !loose.empty()) {
    if (parts.count == 1) throw input_error(place, "the body" + loose, hold);
    throw input_error(place, fmt::format("one of the mesh's {} separate parts{}", parts.count, loose), join);
  }

  const Parts pieces = connected_parts(mesh, Joining::faces);
  if (pieces.count == parts.count) return;
  SolidModel pinned = model;
  for (const Tether& joint : joints_between(mesh, pieces)) pinned.tethers.push_back(joint);
  if (const std::string loose = describe_free_part(pinned, pieces); !loose.empty())
    throw input_error(place, "a piece that shares no face with the rest of the mesh" + loose, join);
}

}  // namespace lobatto
