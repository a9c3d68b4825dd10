// A bolt is cut across its shank. The two sides of the cut move together, but for an overlap along the bolt: its
// shortening. One node of the cut has that as its unknown, so a load on that node tightens the bolt, a restraint there
// locks it, and the reaction is the bolt's force.
#pragma once

#include <vector>

#include "physics/solid/connections/connected_nodes.h"

namespace lobatto {

struct Bolt {
  Place place;
  double preload = 0;
  Point axis{};               ///< the normal of its cut, of length 1
  Point centre{};             ///< of its cut
  std::vector<Entity> faces;  ///< this rank's of its cut, ascending; each once over all ranks
  std::vector<Batch> sides;   ///< the same faces, as each of their cells has them
};

/// One bolt for each connected piece of the entry's faces. Collective, and throws on every rank.
std::vector<Bolt> bind_bolts(const SolidBoundaryEntry& entry, const Mesh& mesh);

/// Joins the sides of the cuts, and locks each bolt at no shortening. Collective, and throws on every rank.
void connect_bolts(const SolidModel& model, ConnectedNodes& all);

}  // namespace lobatto
