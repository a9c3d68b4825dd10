#pragma once

#include <map>
#include <span>
#include <vector>

#include "mesh/pairing/face_pairing.h"
#include "model/case/contacts.h"

namespace lobatto {

/// Two sets of this rank's faces, both ascending, that are tied where they meet.
struct TieEntry {
  Place place;
  std::array<std::vector<Entity>, 2> sides;
  std::optional<Expression> resistance{};
};

/// The group of the seams that `mesh.seams: join` has left to be tied; null if there is none.
const Group* tied_seams_of(const Mesh& mesh);

/// Those seams, and then the tied entries of `contacts`. Throws on every rank.
std::vector<TieEntry> tie_entries(const Case& input, const Mesh& mesh);

/// Whether a segment of those seams spans a gap that is meant, as beside a shim: it is flat, and wider than a hairline.
std::function<bool(const OuterFace& slave, const OuterFace& master, double gap)> meant_gaps(const Mesh& mesh,
                                                                                            int refinements);

/// Finds the entry that ties a segment.
class EntriesOfSegments {
 public:
  /// The pairing is of the entries' faces with themselves. It may lose segments later. Collective.
  EntriesOfSegments(const FacePairing& pairing, std::span<const TieEntry> entries);

  /// The last that has one face on either side; -1 if there is none.
  int operator()(const FacePairing& pairing, int slave, const FaceSegment& segment) const;

 private:
  /// By a face's rank and index: twice each entry that has it, plus the side, ascending.
  std::map<std::array<int, 2>, std::vector<int>> sides_;
};

}  // namespace lobatto
