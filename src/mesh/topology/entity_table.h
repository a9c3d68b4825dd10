#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace lobatto {

/// Keeps a value for each edge (N = 2) or face (N = 3 or 4) of a rank's cells. An entity is named by its local vertices
/// in the order that orient() gives, and chained to the lowest of them, so that neighbours stay close in memory.
template <std::size_t N, class Value>
class EntityTable {
 public:
  /// Call it before anything else. The table may hold more than `expected` entities.
  void prepare(std::size_t vertex_count, std::size_t expected) {
    newest_.assign(vertex_count, none);
    entries_.reserve(expected);
  }

  /// The entity's value, which is Value{} at first. The reference lasts until the next call.
  Value& operator[](const std::array<std::int32_t, N>& vertices) {
    std::int32_t& newest = newest_[vertices[0]];
    for (std::int32_t at = newest; at != none; at = entries_[at].older) {
      Entry& entry = entries_[at];
      bool same = true;
      for (std::size_t i = 1; i < N; ++i) same &= entry.others[i - 1] == vertices[i];
      if (same) return entry.value;
    }
    Entry& entry = entries_.emplace_back(Entry{{}, newest, {}});
    std::copy(vertices.begin() + 1, vertices.end(), entry.others.begin());
    newest = static_cast<std::int32_t>(entries_.size() - 1);
    return entry.value;
  }

 private:
  static constexpr std::int32_t none = -1;

  struct Entry {
    std::array<std::int32_t, N - 1> others;
    std::int32_t older;
    Value value;
  };

  std::vector<std::int32_t> newest_;
  std::vector<Entry> entries_;
};

}  // namespace lobatto
