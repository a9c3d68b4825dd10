#pragma once

#include <span>
#include <vector>

#include "model/sampling/entity_index.h"
#include "model/sampling/named_groups.h"

namespace lobatto {

/// One of the groups that a report names.
struct NamedGroup {
  const ReportEntry* entry = nullptr;
  const Group* group = nullptr;
};

/// The groups that a case's reports of flows, reactions or moments name.
class ReportedGroups {
 public:
  /// Throws an Error on every rank for a name that has no group.
  ReportedGroups(std::span<const ReportEntry> entries, const Mesh& mesh) : entries_(entries.begin(), entries.end()) {
    std::vector<std::vector<const Group*>> lists;
    for (int report = 0; report < std::ssize(entries_); ++report) {
      const std::vector<const Group*>& groups = lists.emplace_back(boundary_groups(mesh, entries_[report].groups));
      for (std::size_t i = 0; i < groups.size(); ++i)
        if (i == 0 || !groups[i]->origin.is_extra || groups[i]->name != groups[i - 1]->name)
          groups_.push_back({&entries_[report], groups[i]});
    }
    members_ = index_group_lists(lists, mesh);
  }
  ReportedGroups(const ReportedGroups&) = delete;
  ReportedGroups& operator=(const ReportedGroups&) = delete;

  std::span<const ReportEntry> entries() const { return entries_; }
  /// In the order of the case. A node set's first group stands for all of them.
  std::span<const NamedGroup> groups() const { return groups_; }
  /// The entities of each report. List i belongs to entries()[i].
  const EntityIndex& members() const { return members_; }

 private:
  std::vector<ReportEntry> entries_;
  std::vector<NamedGroup> groups_;
  EntityIndex members_;
};

}  // namespace lobatto
