#pragma once

#include <optional>
#include <vector>

#include "mesh/mesh.h"
#include "model/case/contacts.h"

namespace lobatto {

/// A rigid plane or sphere, at one time.
struct PlacedShape {
  Point origin{};     ///< a point of the plane, or the sphere's centre
  Point normal{};     ///< of the plane; of length 1
  double radius = 0;  ///< of the sphere; 0 for a plane

  /// The unit normal of the part that is nearest to a point, and points at it.
  Point normal_at(const Point& at) const;
  /// How far the shape's material beside a point has moved since the shape was `earlier`.
  Point motion_since(const PlacedShape& earlier, const Point& at) const;
};

/// An entry of `contacts` that is not tied, bound to the mesh.
struct ContactPair {
  ContactEntry entry;
  std::vector<Entity> faces;   ///< this rank's, ascending
  std::vector<Entity> others;  ///< likewise, of `with`

  bool is_rigid() const { return entry.with.empty(); }
  /// Throws an Error if the normal or the radius is out of range.
  PlacedShape shape_at(double time) const;
};

/// Collective, and throws on every rank.
std::vector<ContactPair> bind_contact_pairs(const Case& input, const Mesh& mesh);

}  // namespace lobatto
