#pragma once

#include <functional>
#include <list>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// Names a piece of set-up, and lists all that it depends on besides the mesh. It only points at those parts, which
/// must outlive it. They are numbers, structs without padding, and ranges of parts, and are compared byte for byte.
class CacheKey {
 public:
  template <class... Parts>
  explicit CacheKey(std::string_view name, const Parts&... parts) : name_(name) {
    (add(parts), ...);
  }

 private:
  friend class SetUpCache;

  template <class Part>
  void add(const Part& part) {
    if constexpr (!std::ranges::range<Part>) {
      add(std::span(&part, 1));
    } else if constexpr (!std::ranges::range<std::ranges::range_value_t<Part>>) {
      static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<Part>>);
      const auto bytes = std::as_bytes(std::span(std::data(part), std::size(part)));
      pieces_.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    } else {
      for (const auto& item : part) add(item);
    }
  }

  std::string_view name_;
  std::vector<std::string_view> pieces_;
};

/// While it exists, the runs on its mesh share the set-up that they have in common, as the points of a sweep do.
/// Without one, nothing is kept. What it keeps must not refer to a case or a model, which end with their run. The mesh,
/// and the backend of all those runs, must outlive it. For the main thread.
class SetUpCache {
 public:
  enum class Extent {
    host,       ///< spaces and the like, which add little to a run's memory
    everything  ///< also arrays on the device, preconditioners and earlier solutions
  };

  SetUpCache(const Mesh& mesh, Extent extent);
  SetUpCache(const SetUpCache&) = delete;
  SetUpCache& operator=(const SetUpCache&) = delete;
  ~SetUpCache();

  /// Null if the mesh has none.
  static SetUpCache* of(const Mesh& mesh);
  /// Whether it has one that may keep what is on the device.
  static bool keeps_everything(const Mesh& mesh) { return of(mesh) && of(mesh)->extent_ == Extent::everything; }

  /// Drops what the run that has just ended did not use.
  void end_run();

  /// Whether making an entry is collective. Then all ranks make it, unless all have it.
  enum class Making { alone, together };
  std::shared_ptr<void> find_or_make(const CacheKey& key, Making making,
                                     const std::function<std::shared_ptr<void>()>& make);

 private:
  struct Entry {
    std::string name;
    std::vector<std::string> pieces;
    std::shared_ptr<void> value;
    int number = 0;       ///< among those that were made together, from 1
    bool is_used = true;  ///< by the present run
  };

  void make_room_for(std::string_view name);

  const Mesh* mesh_;
  Extent extent_;
  std::list<Entry> entries_;
  int made_together_ = 0;
};

/// What make() returns, or has returned for the same key in the mesh's cache.
template <class Make, class T = std::invoke_result_t<Make>>
std::shared_ptr<T> cached(const Mesh& mesh, const CacheKey& key, SetUpCache::Making making, const Make& make) {
  const auto make_shared = [&] { return std::make_shared<T>(make()); };
  SetUpCache* cache = SetUpCache::of(mesh);
  return cache ? std::static_pointer_cast<T>(cache->find_or_make(key, making, make_shared)) : make_shared();
}

}  // namespace lobatto
