#include "mesh/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/log.h"
#include "mesh/read/assemble/steps.h"
#include "mesh/read/element_kind.h"

namespace lobatto::slices {
namespace {

struct Membership {
  int group = 0;
  Entity entity;
};

/// [group][what is counted], over all ranks in the end.
struct GroupTally {
  enum Count { members, strays, inner_faces, kinds };

  std::int64_t& operator()(std::size_t group, Count count) { return counts[group * kinds + count]; }

  std::vector<std::int64_t> counts;
};

/// An element goes to the first of the cells that have it.
void find_members(const Cells& cells, int dimension, const MeshSlice& slice, const DistributedTopology& topology,
                  GroupTally& tally, Mail<Membership>& mail) {
  const GroupedElements& elements = cells.by_dimension[dimension];
  const std::vector<IncidentCell> incidents = topology.find(dimension, elements.corners);
  std::vector<int> groups;
  auto end = incidents.begin();
  for (int element = 0; element < std::ssize(elements.labels); ++element) {
    if (element == 0 || elements.labels[element] != elements.labels[element - 1])
      groups = groups_with({dimension, elements.labels[element]}, slice, cells.mesh);
    const auto first = end;
    end = std::find_if(first, incidents.end(),
                       [&](const IncidentCell& incident) { return incident.question != element; });
    for (const int group : groups) {
      if (first == end) ++tally(group, GroupTally::strays);
      if (first != end) mail[first->rank].push_back({group, first->entity});
      if (end - first > 1 && dimension == cells.mesh.dimension - 1) ++tally(group, GroupTally::inner_faces);
    }
  }
}

/// A load on a group with elements that belong to no cell would be partly lost.
GroupFault fault_of_strays(const Group& group, std::int64_t strays) {
  return {fmt::format("group '{}' has elements that are no vertex, edge or face of any cell ({} in all), and nothing "
                      "can act on them",
                      label_of(group), strays),
          group.origin.kind == GroupOrigin::Kind::plain
              ? "Embed them in the mesh (Gmsh's `In Volume` or `In Surface`), or take them out of the group."
              : "Only elements of the highest dimension are solved: mesh these like the others, or remove them."};
}

}  // namespace

std::vector<int> groups_with(const MeshSlice::Label& label, const MeshSlice& slice, const Mesh& mesh) {
  std::vector<int> indices;
  const auto tags = slice.group_tags.find(label);
  if (tags == slice.group_tags.end()) return indices;
  for (const int tag : tags->second) {
    const auto group = std::partition_point(mesh.groups.begin(), mesh.groups.end(), [&](const Group& other) {
      return std::pair(other.dimension, other.tag) < std::pair(label.first, tag);
    });
    if (tag > 0) indices.push_back(static_cast<int>(group - mesh.groups.begin()));
  }
  return indices;
}

std::vector<Group> empty_groups(const MeshSlice& slice, const Communicator& communicator) {
  std::set<std::int64_t> keys;
  for (const MeshSlice::Elements& elements : slice.elements) {
    const int dimension = dimension_of(gmsh::element_kind(elements.type).value().shape);
    for (const int label : std::set<int>(elements.labels.begin(), elements.labels.end()))
      if (const auto tags = slice.group_tags.find({dimension, label}); tags != slice.group_tags.end())
        for (const int tag : tags->second)
          if (tag > 0) keys.insert(std::int64_t{dimension} << 32 | tag);
  }
  std::vector<Group> groups;
  for (const std::int64_t key : distinct_numbers(communicator, {keys.begin(), keys.end()})) {
    Group& group = groups.emplace_back();
    group.dimension = static_cast<int>(key >> 32);
    group.tag = static_cast<int>(key & 0x7fffffff);
    if (const auto name = slice.group_names.find({group.dimension, group.tag}); name != slice.group_names.end())
      group.name = name->second;
    if (const auto found = slice.group_origins.find({group.dimension, group.tag}); found != slice.group_origins.end())
      group.origin = found->second;
  }
  return groups;
}

void fill_groups(Cells& cells, const MeshSlice& slice, const DistributedTopology& topology) {
  Mesh& mesh = cells.mesh;
  GroupTally tally{std::vector<std::int64_t>(mesh.groups.size() * GroupTally::kinds)};
  Mail<Membership> mail;
  for (int dimension = 0; dimension < mesh.dimension; ++dimension)
    find_members(cells, dimension, slice, topology, tally, mail);
  for (const Membership& found : deliver(mesh.communicator, std::move(mail)))
    mesh.groups[found.group].members.push_back(found.entity);
  for (std::size_t i = 0; i < mesh.groups.size(); ++i)
    tally(i, GroupTally::members) = std::ssize(mesh.groups[i].members);
  mesh.communicator.reduce(std::span(tally.counts), MPI_SUM);

  std::vector<Group> kept;
  for (std::size_t i = 0; i < mesh.groups.size(); ++i) {
    Group& group = mesh.groups[i];
    const std::int64_t strays = tally(i, GroupTally::strays);
    if (strays > 0) {
      group.fault = fault_of_strays(group, strays);
      group.origin.is_extra = tally(i, GroupTally::members) == 0;
      log::notice(fmt::format("{}: {}. {}", slice.file, group.fault.cause, group.fault.remedy));
    }
    group.has_inner_faces = tally(i, GroupTally::inner_faces) > 0;
    if (!std::is_sorted(group.members.begin(), group.members.end()))
      std::sort(group.members.begin(), group.members.end());
    group.members.erase(std::unique(group.members.begin(), group.members.end()), group.members.end());
    if (tally(i, GroupTally::members) + strays > 0) kept.push_back(std::move(group));
  }
  kept.insert(kept.end(), slice.unread_groups.begin(), slice.unread_groups.end());
  mesh.groups = std::move(kept);
}

}  // namespace lobatto::slices
