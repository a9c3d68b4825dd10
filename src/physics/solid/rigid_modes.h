// The rigid motions of a mesh's parts, and how firmly the supports resist them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/solid/model.h"
#include "space/parts.h"

namespace lobatto {

/// A rigid motion as six numbers: the translation, then the rotation vector times the part's size.
using RigidMode = std::array<double, 6>;
/// A 6 by 6 Gram matrix, row by row: the sum of g gᵀ over some constraints g . mode = 0. Its null space has the free
/// modes.
using RigidModeGram = std::array<double, 36>;

/// An eigenvalue of the Gram matrix below this counts as 0. So a support is lost in round-off if its lever arm,
/// relative to the part's size, is below the square root of this.
inline constexpr double least_support_stiffness = 1e-13;

inline constexpr std::array<Point, 3> coordinate_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The entries of a RigidMode that a body on this mesh does not have. A plane body stays in its plane, and an
/// axisymmetric one can only move along its axis.
std::vector<int> absent_rigid_modes(const Mesh& mesh);

struct PartExtent {
  Point centre;
  double size;

  /// The row g for which g . mode is the displacement of a point along a direction.
  RigidMode displacement(const Point& at, const Point& direction) const;
};

/// The stiffness of each part's supports against its rigid modes. The parts must outlive this object.
class SupportStiffness {
 public:
  /// Starts with the model's supports and springs on this rank. Collective.
  SupportStiffness(const SolidModel& model, const Parts& parts);

  const PartExtent& extent(int part) const { return extents_[part]; }
  int part_of(const Entity& cell) const { return parts_->part[cell.block][cell.cell]; }

  /// Adds the supports on curved surfaces as if their normals were exact. The constructor leaves them out.
  void add_curved_supports(const SolidModel& model);
  void pin(int part, const Point& at);
  /// Constrains the part to have the same displacement at any two points that are `shift` apart.
  void repeat(int part, const Point& shift);

  /// Lets the part only move along a line, and turn about it.
  void guide(int part, const Point& through, const Point& axis);

  /// Averages the rows added since the last call, so that they count as one support however many nodes it has.
  void close_support();

  /// Sums the matrices over the ranks. Collective.
  void gather(const Communicator& communicator);
  RigidModeGram of(int part) const;

 private:
  struct OpenSum {
    std::array<long double, 36> gram{};
    std::int64_t count = 0;
  };

  void add(int part, const RigidMode& row);
  void add_springs(const SurfaceLoad& load, const SolidModel& model);

  const Parts* parts_;
  std::vector<PartExtent> extents_;
  std::vector<OpenSum> open_;
  std::vector<double> sums_;
};

}  // namespace lobatto
