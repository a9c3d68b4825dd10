// The rigid motions of a mesh's parts, and how firmly the supports resist them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/solid/model.h"
#include "space/parts.h"

namespace lobatto {

/// A translation, then a rotation times the part's size.
using Screw = std::array<double, 6>;
/// The sum of the outer products of what some constraints measure of a screw, row by row.
using ScrewGram = std::array<double, 36>;

/// A support whose lever is under the root of this, relative to the part's size, is lost in round-off.
inline constexpr double least_resistance = 1e-13;

inline constexpr std::array<Point, 3> coordinate_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct PartExtent {
  Point centre;
  double size;

  /// The row that takes a screw to the displacement of a point along a direction.
  Screw displacement(const Point& at, const Point& direction) const;
};

/// How firmly each part is held against each screw. The parts must outlive it.
class Resistance {
 public:
  /// Starts with this rank's share of the model's supports and springs. Collective.
  Resistance(const SolidModel& model, const Parts& parts);

  const PartExtent& extent(int part) const { return extents_[part]; }
  int part_of(const Entity& cell) const { return parts_->part[cell.block][cell.cell]; }

  void pin(int part, const Point& at);
  /// The part moves alike at any two points that are this far apart.
  void repeat(int part, const Point& shift);

  /// What has been added since the last call counts as one support, however many nodes it has.
  void close_support();

  /// Adds up the ranks' shares. Collective.
  void gather(const Communicator& communicator);
  ScrewGram of(int part) const;

 private:
  struct OpenSum {
    std::array<long double, 36> gram{};
    std::int64_t count = 0;
  };

  void add(int part, const Screw& row);
  void add_springs(const SurfaceLoad& load, const Mesh& mesh);

  const Parts* parts_;
  std::vector<PartExtent> extents_;
  std::vector<OpenSum> open_;
  std::vector<double> sums_;
};

}  // namespace lobatto
