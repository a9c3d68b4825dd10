#pragma once

#include <algorithm>
#include <compare>
#include <memory>
#include <span>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// Maps each of this rank's entities to the numbered lists, such as loads or reports, that contain it. Copies
/// share their entries.
class EntityIndex {
 public:
  struct Entry {
    int dimension = 0;
    Entity entity;
    int list = 0;

    auto operator<=>(const Entry&) const = default;
  };

  /// The middle node of an edge, face or cell is stored as a vertex, with the index entity.index + middle_stride *
  /// dimension.
  static constexpr int middle_stride = 16;

  static Entry entry_of(const Group& group, Entity member, int list = 0) {
    if (!group.origin.holds_middles) return {group.dimension, member, list};
    member.index += middle_stride * group.dimension;
    return {0, member, list};
  }

  /// Gathers the entries of an index.
  struct Entries {
    std::vector<Entry> all;

    void add(int list, int dimension, std::span<const Entity> members) {
      for (const Entity& member : members) all.push_back({dimension, member, list});
    }
    void add(int list, std::span<const Group* const> groups) {
      for (const Group* group : groups)
        for (const Entity& member : group->members) all.push_back(entry_of(*group, member, list));
    }
  };

  EntityIndex() = default;
  explicit EntityIndex(Entries entries);

  /// Ascending, and each once.
  std::span<const Entry> entries() const { return entries_ ? *entries_ : std::span<const Entry>(); }

  /// The entries of one entity, by ascending list.
  std::span<const Entry> find(int dimension, const Entity& entity) const {
    const std::span<const Entry> all = entries();
    const auto first = std::lower_bound(all.begin(), all.end(), Entry{dimension, entity, 0});
    const auto is_other = [&](const Entry& entry) { return entry.dimension != dimension || entry.entity != entity; };
    return {first, std::find_if(first, all.end(), is_other)};
  }

  bool has(int dimension, const Entity& entity) const { return !find(dimension, entity).empty(); }
  bool has(const Group& group, const Entity& member) const {
    const Entry entry = entry_of(group, member);
    return has(entry.dimension, entry.entity);
  }

 private:
  std::shared_ptr<const std::vector<Entry>> entries_;
};

// The runs on a mesh with a SetUpCache share the indices that these two make.

/// Of lists of faces.
EntityIndex index_face_lists(const std::vector<std::span<const Entity>>& lists, const Mesh& mesh);

/// Of lists of groups, which must be the mesh's own.
EntityIndex index_group_lists(const std::vector<std::vector<const Group*>>& lists, const Mesh& mesh);

/// Indexes a list of loads or contacts by their member `faces`.
template <class OnFaces>
EntityIndex index_faces(const std::vector<OnFaces>& list, const Mesh& mesh) {
  std::vector<std::span<const Entity>> lists;
  lists.reserve(list.size());
  for (const OnFaces& one : list) lists.emplace_back(one.faces);
  return index_face_lists(lists, mesh);
}

}  // namespace lobatto
