#include "model/sampling/entity_index.h"

#include <utility>

#include "space/set_up_cache.h"

namespace lobatto {

/// Each group's members are in order already, so merging a few of them is faster than sorting.
EntityIndex::EntityIndex(Entries entries) {
  std::vector<Entry>& all = entries.all;
  constexpr int most_merges = 8;
  auto sorted_end = std::is_sorted_until(all.begin(), all.end());
  for (int merges = 0; merges < most_merges && sorted_end != all.end(); ++merges) {
    const auto middle = std::exchange(sorted_end, std::is_sorted_until(sorted_end, all.end()));
    std::inplace_merge(all.begin(), middle, sorted_end);
  }
  if (sorted_end != all.end()) std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  entries_ = std::make_shared<const std::vector<Entry>>(std::move(all));
}

EntityIndex index_face_lists(const std::vector<std::span<const Entity>>& lists, const Mesh& mesh) {
  return *cached(mesh, CacheKey("index of faces", lists), SetUpCache::Making::alone, [&] {
    EntityIndex::Entries entries;
    for (int i = 0; i < std::ssize(lists); ++i) entries.add(i, mesh.dimension - 1, lists[i]);
    return EntityIndex(std::move(entries));
  });
}

EntityIndex index_group_lists(const std::vector<std::vector<const Group*>>& lists, const Mesh& mesh) {
  return *cached(mesh, CacheKey("index of groups", lists), SetUpCache::Making::alone, [&] {
    EntityIndex::Entries entries;
    for (int i = 0; i < std::ssize(lists); ++i) entries.add(i, lists[i]);
    return EntityIndex(std::move(entries));
  });
}

}  // namespace lobatto
