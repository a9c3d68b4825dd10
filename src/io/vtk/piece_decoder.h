#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/large_vector.h"
#include "base/mapped_file.h"

namespace lobatto::vtk {

/// A field file that is being read. Whatever is wrong with it is an input Error.
class StoredFile {
 public:
  explicit StoredFile(std::filesystem::path path);

  std::string_view text() const { return file_.text(); }

  /// Throws unless `holds`.
  void require(bool holds) const;

  /// Entries `first` up to `end` of the array that PieceEncoder has stored at `position`. Only the blocks that hold
  /// them are decompressed, side by side.
  template <class T>
  std::vector<T> entries(std::uint64_t position, std::int64_t first, std::int64_t end) const {
    constexpr std::uint64_t most_compression = 256;  // of LZ4
    require(first >= 0 && first <= end &&
            static_cast<std::uint64_t>(end) <= most_compression * text().size() / sizeof(T));
    std::vector<T> values = unfilled_vector<T>(end - first);
    decode(position, first * sizeof(T), std::as_writable_bytes(std::span(values)));
    return values;
  }

 private:
  std::uint64_t number_at(std::uint64_t position) const;
  void decode(std::uint64_t position, std::uint64_t skipped, std::span<std::byte> out) const;

  std::filesystem::path path_;
  MappedFile file_;
};

}  // namespace lobatto::vtk
