#pragma once

#include <filesystem>
#include <string_view>

namespace lobatto::test {

std::filesystem::path source_folder();

/// The public meshes: $LOBATTO_SHARED_MESHES, or ../shared/meshes. Tests skip when the folder is absent.
std::filesystem::path shared_meshes();

/// A fresh folder, the same on every rank, removed at the end. Collective.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

  /// Collective.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace lobatto::test
