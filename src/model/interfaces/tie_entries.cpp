#include "model/interfaces/tie_entries.h"

#include <algorithm>
#include <cmath>

#include "base/exchange.h"
#include "mesh/check/touch/tolerances.h"
#include "mesh/pairing/tied_faces.h"
#include "model/interfaces/contact_faces.h"

namespace lobatto {
namespace {

const Group* group_of_seams(const Mesh& mesh, std::string_view name) {
  const auto found =
      std::ranges::find_if(mesh.groups, [&](const Group& group) { return group.name == name && group.tag == 0; });
  return found == mesh.groups.end() ? nullptr : &*found;
}

}  // namespace

const Group* tied_seams_of(const Mesh& mesh) { return group_of_seams(mesh, tied_seams_name); }

std::function<bool(const OuterFace&, const OuterFace&, double)> meant_gaps(const Mesh& mesh, int refinements) {
  return [curved = group_of_seams(mesh, curved_seams_name), tolerances = touch::Tolerances(bounding_box(mesh)),
          refinements](const OuterFace& slave, const OuterFace& master, double gap) {
    if (curved != nullptr && std::ranges::binary_search(curved->members, slave.entity)) return false;
    // The margin is for cells that refinement has made flatter.
    return std::abs(gap) > 1.5 * tolerances.hairline(std::ldexp(std::max(slave.depth, master.depth), refinements));
  };
}

std::vector<TieEntry> tie_entries(const Case& input, const Mesh& mesh) {
  std::vector<TieEntry> entries;
  if (const Group* seams = tied_seams_of(mesh)) entries.push_back({input.mesh.place, {seams->members, seams->members}});
  for (const ContactEntry& entry : contacts_of(input))
    if (entry.is_tied)
      entries.push_back(
          {entry.place, {contact_faces(mesh, entry.groups), contact_faces(mesh, entry.with)}, entry.resistance});
  return entries;
}

EntriesOfSegments::EntriesOfSegments(const FacePairing& pairing, std::span<const TieEntry> entries) {
  const Communicator& communicator = pairing.mesh().communicator;
  const std::vector<OuterFace>& own = pairing.slaves();
  for (int side = 0; side < 2 * std::ssize(entries); ++side)
    for (const Entity& face : entries[side / 2].sides[side % 2])
      sides_[{communicator.rank(), std::ranges::lower_bound(own, face, {}, &OuterFace::entity)->index}].push_back(side);

  Mail<int> asked;
  for (const OuterFace& face : pairing.masters())
    if (face.rank != communicator.rank()) asked[face.rank].push_back(face.index);
  Mail<std::array<int, 2>> replies;
  for (const auto& [rank, indices] : exchange_mail(communicator, std::move(asked)))
    for (const int index : indices)
      for (const int side : sides_.at({communicator.rank(), index})) replies[rank].push_back({index, side});
  for (const auto& [rank, list] : exchange_mail(communicator, std::move(replies)))
    for (const auto& [index, side] : list) sides_[{rank, index}].push_back(side);
}

int EntriesOfSegments::operator()(const FacePairing& pairing, int slave, const FaceSegment& segment) const {
  const OuterFace& master = pairing.masters()[segment.master];
  const std::vector<int>& opposite = sides_.at({master.rank, master.index});
  int entry = -1;
  for (const int side : sides_.at({pairing.slaves()[slave].rank, slave}))
    if (std::ranges::binary_search(opposite, side ^ 1)) entry = side / 2;
  return entry;
}

}  // namespace lobatto
