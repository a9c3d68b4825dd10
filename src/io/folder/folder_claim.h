#pragma once

#include <filesystem>
#include <vector>

#include "io/folder/layout.h"

namespace lobatto {

/// One process's sole use of a folder, which is created if need be. The claim dies with the process, however that
/// ends. A folder that was created for it and is left empty is removed again.
class FolderClaim {
 public:
  /// Throws an Error if the folder is in use or cannot be written to. Only claims with the same lock file exclude each
  /// other.
  explicit FolderClaim(const std::filesystem::path& folder, const char* lock_name = layout::lock);
  FolderClaim(const FolderClaim&) = delete;
  FolderClaim& operator=(const FolderClaim&) = delete;
  ~FolderClaim() { release(); }

 private:
  void create(const std::filesystem::path& folder);
  void lock(const std::filesystem::path& folder);
  void release() noexcept;

  std::vector<std::filesystem::path> created_;  // outermost first
  std::filesystem::path lock_file_;
  int descriptor_ = -1;
};

}  // namespace lobatto
