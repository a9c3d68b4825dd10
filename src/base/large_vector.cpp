#include "base/large_vector.h"

#include <cstring>

namespace lobatto {

void touch_pages(void* memory, std::size_t bytes) {
  constexpr std::int64_t page = 4096, huge_page = std::int64_t{2} << 20;
  if (bytes < huge_page || thread_count() == 1) return;
  // Ranges begin where huge pages do, so that no two threads clear the same one.
  const auto lead = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(memory) % huge_page);
  for_each_range(lead + static_cast<std::int64_t>(bytes), huge_page, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t at = begin; at < end; at += page)
      if (at >= lead) static_cast<volatile char*>(memory)[at - lead] = 0;
  });
}

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  for_each_range(static_cast<std::int64_t>(bytes), 1 << 17, [&](std::int64_t begin, std::int64_t end) {
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
  });
}

}  // namespace lobatto
