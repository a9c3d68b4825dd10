// What the forces at the contact points mean on the faces. Everything is collective.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "physics/solid/contact/points.h"
#include "physics/solid/contact/reports.h"

namespace lobatto {

class ContactTractions {
 public:
  /// The points must outlive this object.
  explicit ContactTractions(const ContactPoints& points);

  /// From the force and the normal at each point. With `displacements`, which are at the nodes, pressures are per
  /// deformed area. They are given on `space`, which has the degree of the points' own.
  Tractions operator()(std::span<const Point> forces, std::span<const Point> normals,
                       std::span<const Point> displacements, const Space& space);

 private:
  /// From a pair's slave to the nodes of its master.
  struct ToMaster {
    NodeMap forces;     ///< from the points
    NodeMap pressures;  ///< from the nodes; it gives their integrals against the master's functions
  };

  const ContactPoints* points_;
  std::deque<std::optional<ToMaster>> to_masters_;
};

}  // namespace lobatto
