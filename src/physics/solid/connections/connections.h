// Rigid faces, bolts and cyclic symmetry: what joins a solid's nodes other than its cells.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "operators/sparse/link_terms.h"
#include "physics/solid/connections/bolts.h"
#include "physics/solid/connections/cyclic_symmetry.h"
#include "physics/solid/connections/rigid_faces.h"
#include "space/shared_spaces.h"

namespace lobatto {

/// The lists have the same entries on every rank, except `cuts`.
struct Connections {
  std::optional<CyclicAxis> cycle;
  std::vector<RigidFace> rigid_faces;
  std::vector<Bolt> bolts;
  std::vector<Entity> cuts;  ///< this rank's faces of all bolts, ascending

  bool is_empty() const { return !cycle && rigid_faces.empty() && bolts.empty(); }
  bool has_preload() const {
    return std::ranges::any_of(bolts, [](const Bolt& bolt) { return bolt.preload != 0; });
  }
  Periods periods() const { return cycle ? Periods::apart : Periods::joined; }
};

/// Collective, and throws on every rank.
Connections bind_connections(const SolidCase& input, const Mesh& mesh);

/// Turns the supports' restraints into those of the unknowns, which a node that follows others has too, and returns the
/// terms by which it does. The bolts are locked. Collective, and throws on every rank.
std::vector<LinkTerm> connect_nodes(const SolidModel& model, const Space& space, std::vector<Restraint>& restraints);

/// Rigid faces and bolts keep the directions of the undeformed body. Throws NoAnswer if one has turned too far for that
/// in a solution at finite strain. Collective.
void require_small_turns(const Connections& connections, const Solution& solution);

}  // namespace lobatto
