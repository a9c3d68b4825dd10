#pragma once

#include <cstddef>
#include <cstring>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/communicator.h"

namespace lobatto {

/// Packs values for another rank, or unpacks them: the same calls do both, so a type's members are listed once. It
/// takes plain values, and strings, vectors, pairs and maps of what it takes.
class Archive {
 public:
  /// One that packs.
  Archive() = default;
  /// One that unpacks.
  explicit Archive(std::vector<std::byte> bytes) : bytes_(std::move(bytes)), unpacks_(true) {}

  template <class... T>
  void operator()(T&... values) {
    (copy(values), ...);
  }

  /// Copies a list's length alone, and leaves its items to the caller.
  template <class List>
  List& sized(List& list) {
    std::size_t size = list.size();
    copy(size);
    list.resize(size);
    return list;
  }

  std::vector<std::byte> take() { return std::move(bytes_); }

 private:
  template <class T>
  void copy(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      copy_bytes(&value, sizeof value);
    } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (!sized(value).empty()) copy_bytes(value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      for (auto& item : sized(value)) copy(item);
    }
  }

  template <class First, class Second>
  void copy(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <class Key, class Value>
  void copy(std::map<Key, Value>& map) {
    std::vector<std::pair<Key, Value>> entries(map.begin(), map.end());
    for (auto& entry : sized(entries)) copy(entry);
    if (unpacks_) map = std::map<Key, Value>(entries.begin(), entries.end());
  }

  void copy_bytes(void* data, std::size_t count) {
    if (unpacks_) {
      std::memcpy(data, &bytes_[used_], count);
    } else {
      bytes_.resize(used_ + count);
      std::memcpy(&bytes_[used_], data, count);
    }
    used_ += count;
  }

  std::vector<std::byte> bytes_;
  std::size_t used_ = 0;
  bool unpacks_ = false;
};

/// Gives every rank rank 0's values of what `copy(archive)` lists. Collective.
template <class Copy>
void broadcast_listed(const Communicator& communicator, const Copy& copy) {
  Archive packer;
  copy(packer);
  std::vector<std::byte> bytes = packer.take();
  communicator.broadcast(bytes);
  Archive unpacker(std::move(bytes));
  copy(unpacker);
}

}  // namespace lobatto
