#include "space/set_up_cache.h"

#include <algorithm>
#include <array>

namespace lobatto {
namespace {

/// It bounds the memory of a run whose keys change at every step.
constexpr int most_entries_of_a_name = 64;

std::vector<SetUpCache*>& open_caches() {
  static std::vector<SetUpCache*> caches;
  return caches;
}

}  // namespace

SetUpCache::SetUpCache(const Mesh& mesh, Extent extent) : mesh_(&mesh), extent_(extent) {
  open_caches().push_back(this);
}

SetUpCache::~SetUpCache() { std::erase(open_caches(), this); }

SetUpCache* SetUpCache::of(const Mesh& mesh) {
  const auto found = std::ranges::find(open_caches(), &mesh, &SetUpCache::mesh_);
  return found == open_caches().end() ? nullptr : *found;
}

void SetUpCache::end_run() {
  entries_.remove_if([](const Entry& entry) { return !entry.is_used; });
  for (Entry& entry : entries_) entry.is_used = false;
}

std::shared_ptr<void> SetUpCache::find_or_make(const CacheKey& key, Making making,
                                               const std::function<std::shared_ptr<void>()>& make) {
  const auto matches = [&](const Entry& entry) {
    return entry.name == key.name_ && std::ranges::equal(entry.pieces, key.pieces_);
  };
  const auto found = std::ranges::find_if(entries_, matches);
  bool serves = found != entries_.end();
  if (making == Making::together) {
    // A rank's part of a key may be the same for two entries that differ on other ranks.
    std::array<int, 2> range{serves ? found->number : 0, serves ? -found->number : 0};
    mesh_->communicator.reduce(std::span<int>(range), MPI_MAX);
    serves = serves && range[0] == -range[1];
  }
  if (serves) {
    found->is_used = true;
    return found->value;
  }
  if (found != entries_.end()) entries_.erase(found);
  make_room_for(key.name_);
  const int number = making == Making::together ? ++made_together_ : 0;
  std::shared_ptr<void> value = make();
  entries_.push_back({std::string(key.name_), {key.pieces_.begin(), key.pieces_.end()}, value, number});
  return value;
}

void SetUpCache::make_room_for(std::string_view name) {
  // The new entry most likely takes the place of an earlier run's, whose memory is better freed first.
  entries_.remove_if([&](const Entry& entry) { return entry.name == name && !entry.is_used; });
  if (std::ranges::count(entries_, name, &Entry::name) >= most_entries_of_a_name)
    entries_.erase(std::ranges::find(entries_, name, &Entry::name));
}

}  // namespace lobatto
