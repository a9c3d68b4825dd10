#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace lobatto {

/// How many groups of this size hold `count` things; the last may be part empty.
constexpr int groups_of(std::int64_t count, std::int64_t size) { return static_cast<int>((count + size - 1) / size); }

template <class Count>
constexpr Count round_up(Count count, std::type_identity_t<Count> multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// The size of the parts when `count` things are split evenly into the fewest parts of at most `most`.
constexpr int even_part(int count, int most) { return groups_of(count, groups_of(count, std::max(1, most))); }

}  // namespace lobatto
