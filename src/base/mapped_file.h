#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace lobatto {

/// A file's bytes, which are read from disk as they are touched. So each rank can read its own slice of a large file.
class MappedFile {
 public:
  /// Throws std::system_error if it is no file that can be read.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view text() const { return {data_, size_}; }

  /// Gives back the memory of what was touched so far. The text stays valid.
  void release() const;

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace lobatto
