#pragma once

#include <algorithm>
#include <compare>
#include <span>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// Tells which of many numbered lists, such as loads or reports, have one of this rank's entities.
class EntityIndex {
 public:
  struct Entry {
    int dimension = 0;
    Entity entity;
    int list = 0;

    auto operator<=>(const Entry&) const = default;
  };

  /// Gathers the entries of an index.
  struct Entries {
    std::vector<Entry> all;

    void add(int list, int dimension, std::span<const Entity> members) {
      for (const Entity& member : members) all.push_back({dimension, member, list});
    }
    void add(int list, std::span<const Group* const> groups) {
      for (const Group* group : groups) add(list, group->dimension, group->members);
    }
  };

  EntityIndex() = default;
  explicit EntityIndex(Entries entries) : entries_(std::move(entries.all)) {
    std::sort(entries_.begin(), entries_.end());
    entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
  }

  /// Ascending, and each once.
  std::span<const Entry> entries() const { return entries_; }

  /// The entries of one entity, by ascending list.
  std::span<const Entry> find(int dimension, const Entity& entity) const {
    const auto first = std::lower_bound(entries_.begin(), entries_.end(), Entry{dimension, entity, 0});
    const auto is_other = [&](const Entry& entry) { return entry.dimension != dimension || entry.entity != entity; };
    return {first, std::find_if(first, entries_.end(), is_other)};
  }

  bool has(int dimension, const Entity& entity) const { return !find(dimension, entity).empty(); }

 private:
  std::vector<Entry> entries_;
};

}  // namespace lobatto
