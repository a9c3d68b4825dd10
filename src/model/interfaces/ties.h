#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mesh/pairing/face_pairing.h"
#include "model/case/contacts.h"
#include "operators/dofs.h"
#include "operators/sparse/link_terms.h"
#include "space/parts.h"

namespace lobatto {

/// A tie across which a scalar jumps by the resistance times the flux.
struct ResistiveTie {
  FacePairing pairing;
  std::vector<Entity> faces;        ///< this rank's slave faces, ascending
  std::vector<Entity> other_faces;  ///< the entry's other faces on this rank, ascending
  Expression resistance;

  /// W, such that (I - W) u is the jump at the nodes of those faces. Collective.
  std::vector<LinkTerm> jump_terms(const Space& space) const;
};

/// The tied entries of a case's `contacts`, and the seams that `mesh.seams: join` could not merge. Everything is
/// collective, and throws on every rank.
class Ties {
 public:
  /// The members of `held` have fixed values, so they are taken as masters where there is a choice.
  Ties(const Case& input, const Mesh& mesh, std::span<const Group* const> held);

  /// For link_nodes(): those of the ties that have no resistance. Entries that the Dofs fix keep their values.
  std::vector<LinkTerm> terms(const Dofs& dofs) const;

  const std::vector<ResistiveTie>& resistive() const { return resistive_; }

  /// This rank's faces of either side that are mostly covered, ascending.
  const std::vector<Entity>& faces() const { return faces_; }

  /// Whether any of these faces, which are ascending, has to follow the other side.
  bool has_slave_among(std::span<const Entity> faces) const;

  /// Makes one part of those that are tied together.
  Parts joined(Parts parts) const;

 private:
  std::vector<Entity> faces_;
  std::optional<FacePairing> all_, bonded_;
  std::vector<bool> has_uneven_gap_;  ///< [face]
  std::vector<ResistiveTie> resistive_;
};

/// Null if there are none.
std::shared_ptr<const Ties> bind_ties(const Case& input, const Mesh& mesh, std::span<const Group* const> held);

/// connected_parts(), with those that are tied as one. `ties` may be null.
Parts tied_parts(const Mesh& mesh, const Ties* ties, Joining joining = Joining::nodes);

/// Throws an Error if the mesh has seams that only ties could join.
void refuse_tied_seams(const Case& input, const Mesh& mesh);

}  // namespace lobatto
