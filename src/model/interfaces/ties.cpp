#include "model/interfaces/ties.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/log.h"
#include "base/phase.h"
#include "base/wording.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "mesh/pairing/tied_faces.h"
#include "model/interfaces/mortar_rows.h"
#include "model/interfaces/tie_entries.h"
#include "space/merged_parts.h"

namespace lobatto {
namespace {

/// Whether a face, or its cell, is a member of one of the groups.
std::function<bool(const Entity&)> membership_in(const Mesh& mesh, std::span<const Group* const> groups) {
  std::array<std::set<Entity>, 2> members;  // cells and faces
  for (const Group* group : groups)
    if (held_dimension(*group) >= mesh.dimension - 1)
      members[mesh.dimension - group->dimension].insert(group->members.begin(), group->members.end());
  return [members](const Entity& face) {
    return members[0].contains({face.block, face.cell}) || members[1].contains(face);
  };
}

/// What the segments of one entry come to, over all ranks.
struct TieFigures {
  double faces = 0, area = 0;
  double widest_gap = 0;
  bool has_uneven_gap = false;
};

std::vector<TieFigures> figures_of(const FacePairing& pairing, const EntriesOfSegments& entry_of, std::size_t count) {
  constexpr std::size_t width = 8;  // the gap as a vector, its negative, its size, and the size of the faces
  std::vector<double> sums(2 * count), largest(width * count, -HUGE_VAL);
  for (const OuterFace& face : pairing.slaves())
    for (const FaceSegment& segment : pairing.segments(face.index)) {
      const std::size_t entry = entry_of(pairing, face.index, segment);
      sums[2 * entry] += 1.0 / static_cast<double>(pairing.segments(face.index).size());
      sums[2 * entry + 1] += segment.area;
      const auto [x, y, z] = plus_scaled({}, segment.gap, face.normal);
      const std::array<double, width> own{x, y, z, -x, -y, -z, std::abs(segment.gap), face.radius + face.depth};
      for (std::size_t i = 0; i < width; ++i) largest[width * entry + i] = std::max(largest[width * entry + i], own[i]);
    }
  pairing.mesh().communicator.reduce(std::span(sums), MPI_SUM);
  pairing.mesh().communicator.reduce(std::span(largest), MPI_MAX);
  std::vector<TieFigures> figures;
  for (std::size_t entry = 0; entry < count; ++entry) {
    const double* own = &largest[width * entry];
    const double spread = std::max({own[0] + own[3], own[1] + own[4], own[2] + own[5]}), rounding = 1e-10 * own[7];
    figures.push_back({sums[2 * entry], sums[2 * entry + 1], own[6] > rounding ? own[6] : 0, spread > rounding});
  }
  return figures;
}

/// Whether the segment's slave face would get values from the masters at any degree.
bool holds_a_node(const FacePairing& pairing, const OuterFace& face, const FaceSegment& segment) {
  return covered_share(pairing, face.index) > 0.7 ||
         std::ranges::any_of(reference_cell(face.shape).vertices, [&](const Point& vertex) {
           return pairing.opposite(face.index, segment, vertex).has_value();
         });
}

/// Throws an Error unless the entry ties some nodes.
void require_overlap(const FacePairing& pairing, const EntriesOfSegments& entry_of, int entry, const Place& place) {
  bool meets = false, holds = false;
  for (const OuterFace& face : pairing.slaves())
    for (const FaceSegment& segment : pairing.segments(face.index)) {
      if (holds || entry_of(pairing, face.index, segment) != entry) continue;
      meets = true;
      holds = holds_a_node(pairing, face, segment);
    }
  const Communicator& communicator = pairing.mesh().communicator;
  if (!communicator.any(meets))
    throw input_error(place, "this entry ties nothing: none of its faces lie on those of `with`",
                      "The sides must face each other, across a gap of under an eighth of a face's width. Where a "
                      "later entry ties the same faces, that one holds.");
  if (!communicator.any(holds))
    throw input_error(place, "the tied faces overlap by too little for cells of their size",
                      "Refine the mesh, so that the overlap is at least a cell wide.");
}

std::string describe_tie(const Mesh& mesh, const TieEntry& entry, const TieFigures& figures) {
  std::string text = fmt::format("line {}: {}", entry.place.line, counted(std::llround(figures.faces), "face"));
  if (mesh.dimension > 1)
    text += fmt::format(", over {} of {:.6g}", mesh.dimension == 2 ? "a length" : "an area", figures.area);
  return figures.widest_gap > 0 ? fmt::format("{}, across gaps of up to {:.3g}", text, figures.widest_gap) : text;
}

ResistiveTie resistive_tie(const TieEntry& entry, FacePairing pairing) {
  ResistiveTie tie{std::move(pairing), {}, {}, entry.resistance.value()};
  for (const OuterFace& face : tie.pairing.slaves())
    if (!tie.pairing.segments(face.index).empty()) tie.faces.push_back(face.entity);
  std::vector<Entity> all;
  std::ranges::set_union(entry.sides[0], entry.sides[1], std::back_inserter(all));
  std::ranges::set_difference(all, tie.faces, std::back_inserter(tie.other_faces));
  return tie;
}

/// [node]: whether the Dofs fix this component of it.
std::vector<bool> fixed_along(const Dofs& dofs, int component) {
  std::vector<bool> is_fixed(dofs.space().count);
  for (const int entry : dofs.fixed())
    if (entry % dofs.components() == component && entry / dofs.components() < dofs.space().count)
      is_fixed[entry / dofs.components()] = true;
  return is_fixed;
}

/// Sums the terms of each two nodes. `by_component` has one list for all components, or one for each.
std::vector<LinkTerm> merged_terms(std::vector<std::vector<MortarTerm>> by_component) {
  struct Share : MortarTerm {
    int component = 0;
  };
  const int count = static_cast<int>(by_component.size());
  std::vector<Share> shares;
  for (int component = 0; component < count; ++component)
    for (const MortarTerm& term : std::exchange(by_component[component], {})) shares.push_back({term, component});
  std::ranges::stable_sort(shares, {}, [](const Share& share) { return std::pair(share.slave, share.master); });
  std::vector<LinkTerm> terms;
  for (auto share = shares.begin(); share != shares.end();) {
    LinkTerm term{share->slave, share->master};
    Point weights{};
    for (; share != shares.end() && share->slave == term.slave && share->master == term.master; ++share)
      weights[share->component] += share->weight;
    term.has_block = std::count(weights.begin(), weights.begin() + count, weights[0]) < count;
    for (int axis = 0; axis < count && term.has_block; ++axis) term.block[4 * std::size_t(axis)] = weights[axis];
    if (!term.has_block) term.weight = weights[0];
    if (length_of(weights) > 1e-15) terms.push_back(term);
  }
  return terms;
}

}  // namespace

std::vector<LinkTerm> ResistiveTie::jump_terms(const Space& space) const {
  const FaceProjections projections = project_on_faces(pairing, space, std::vector<bool>(pairing.slaves().size()));
  MortarRows rows = mortar_rows(projections, space, std::vector<bool>(space.count));
  // A node that lies on no master has no jump.
  std::vector<std::int32_t> is_bare(space.count);
  for (const std::vector<std::int32_t>& nodes : projections.local_nodes)
    for (const std::int32_t node : nodes) is_bare[node] = rows.is_slave[node] ? 0 : 1;
  combine_shared(space, std::span(is_bare), Combine::max);
  for (std::int32_t node = 0; node < space.owned_count; ++node)
    if (is_bare[node] != 0) rows.terms.push_back({space.global_number(node), space.global_number(node), 1});
  return merged_terms({std::move(rows.terms)});
}

Ties::Ties(const Case& input, const Mesh& mesh, std::span<const Group* const> held) {
  const Phase phase("Ties");
  const std::vector<TieEntry> entries = tie_entries(input, mesh);
  std::set<Entity> named;
  for (const TieEntry& entry : entries)
    for (const std::vector<Entity>& side : entry.sides) named.insert(side.begin(), side.end());
  const std::vector<Entity> faces(named.begin(), named.end());
  FacePairing& pairing = all_.emplace(mesh, faces, faces, tie_limits(input.mesh.refine));
  const EntriesOfSegments entry_of(pairing, entries);
  const bool has_seams = tied_seams_of(mesh) != nullptr;
  const auto is_meant = meant_gaps(mesh, input.mesh.refine);
  pairing.remove_segments([&](int slave, const FaceSegment& segment) {
    const int entry = entry_of(pairing, slave, segment);
    return entry < 0 || (entry == 0 && has_seams &&
                         is_meant(pairing.slaves()[slave], pairing.masters()[segment.master], segment.gap));
  });
  for (const OuterFace& face : pairing.slaves())
    if (covered_share(pairing, face.index) > 0.5) faces_.push_back(face.entity);
  keep_one_side(pairing, membership_in(mesh, held));

  const auto part_with = [&](const std::function<bool(int entry)>& is_wanted) {
    FacePairing part = pairing;
    part.remove_segments(
        [&](int slave, const FaceSegment& segment) { return !is_wanted(entry_of(part, slave, segment)); });
    return part;
  };
  const std::vector<TieFigures> figures = figures_of(pairing, entry_of, entries.size());
  for (int entry = 0; entry < std::ssize(entries); ++entry) {
    require_overlap(pairing, entry_of, entry, entries[entry].place);
    log::line("tie", describe_tie(mesh, entries[entry], figures[entry]));
    if (!entries[entry].resistance) continue;
    resistive_.push_back(resistive_tie(entries[entry], part_with([&](int other) { return other == entry; })));
  }
  if (resistive_.size() < entries.size()) bonded_ = part_with([&](int entry) { return !entries[entry].resistance; });
  for (const OuterFace& face : pairing.slaves())
    has_uneven_gap_.push_back(std::ranges::any_of(pairing.segments(face.index), [&](const FaceSegment& segment) {
      return figures[entry_of(pairing, face.index, segment)].has_uneven_gap;
    }));
}

std::vector<LinkTerm> Ties::terms(const Dofs& dofs) const {
  if (!bonded_) return {};
  const Phase phase("Ties");
  const Space& space = dofs.space();
  // An even gap only shifts one body. Across any other, a body would be strained if both turned together.
  const FaceProjections projections = project_on_faces(
      *bonded_, space, dofs.are_displacements() ? has_uneven_gap_ : std::vector<bool>(has_uneven_gap_.size()));
  const std::vector<bool> is_master = master_nodes(projections, space);
  std::vector<std::vector<bool>> kept(dofs.components(), is_master);
  std::vector<std::int32_t> is_tied(space.count);
  for (const std::vector<std::int32_t>& nodes : projections.local_nodes)
    for (const std::int32_t node : nodes) is_tied[node] = 1;
  combine_shared(space, std::span(is_tied), Combine::max);
  for (int component = 0; component < dofs.components(); ++component) {
    const std::vector<bool> is_fixed = fixed_along(dofs, component);
    for (std::int32_t node = 0; node < space.count; ++node)
      if (is_fixed[node] && is_tied[node] != 0) kept[component][node] = true;
  }
  if (dofs.communicator().all(std::ranges::count(kept, kept.front()) == dofs.components())) kept.resize(1);

  std::vector<std::vector<MortarTerm>> by_component;
  by_component.reserve(kept.size());
  for (const std::vector<bool>& is_kept : kept) by_component.push_back(mortar_rows(projections, space, is_kept).terms);
  return merged_terms(std::move(by_component));
}

bool Ties::has_slave_among(std::span<const Entity> faces) const {
  return all_->mesh().communicator.any(std::ranges::any_of(all_->slaves(), [&](const OuterFace& face) {
    return covered_share(*all_, face.index) > 0.5 && std::ranges::binary_search(faces, face.entity);
  }));
}

Parts Ties::joined(Parts parts) const {
  const FacePairing& pairing = *all_;
  const auto part_of = [&](const FaceSummary& face) { return parts.part[face.entity.block][face.entity.cell]; };
  const std::vector<int> of_masters = pairing.ask_masters(part_of);
  std::set<std::int64_t> pairs;
  for (const OuterFace& face : pairing.slaves())
    for (const FaceSegment& segment : pairing.segments(face.index))
      if (is_substantial(pairing, face.index, segment))
        pairs.insert(std::int64_t{part_of(face)} * parts.count + of_masters[segment.master]);
  return merged_parts(std::move(parts), distinct_numbers(pairing.mesh().communicator, {pairs.begin(), pairs.end()}));
}

std::shared_ptr<const Ties> bind_ties(const Case& input, const Mesh& mesh, std::span<const Group* const> held) {
  if (tied_seams_of(mesh) == nullptr && std::ranges::none_of(contacts_of(input), &ContactEntry::is_tied))
    return nullptr;
  return std::make_shared<const Ties>(input, mesh, held);
}

Parts tied_parts(const Mesh& mesh, const Ties* ties, Joining joining) {
  Parts parts = connected_parts(mesh, joining);
  return ties == nullptr ? parts : ties->joined(std::move(parts));
}

void refuse_tied_seams(const Case& input, const Mesh& mesh) {
  if (tied_seams_of(mesh) == nullptr) return;
  const bool is_analysis = input.analysis == Analysis::fit;
  throw input_error(input.mesh.place,
                    fmt::format("mesh.seams must tie the unlike faces of '{}', and ties are not built for {}",
                                mesh.source.file, is_analysis ? name_of(input.analysis) : input.study.physics),
                    "Mesh the parts together, so that they share whole faces (Gmsh's BooleanFragments, or Cubit's "
                    "imprint and merge), or state `seams: apart` to keep a crack.");
}

}  // namespace lobatto
