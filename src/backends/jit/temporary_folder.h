#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lobatto {

/// If the folder that $TMPDIR or its like names cannot be written, points the variable at one that can. Slurm passes a
/// login node's value on to nodes that lack the folder, and AMD's compiler and runtime then fail without a reason.
void mend_temporary_variable();

/// A new folder for a compiler's files, removed at the end. It is in $TMPDIR if that can be written, or else in one of
/// the system's usual places. Its functions throw KernelFailure.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

  void write(const std::filesystem::path& name, std::string_view text) const;

  /// This process's environment for a compiler: its temporary files go here, and its messages are in English, since we
  /// look for "error" in them.
  std::vector<std::string> compiler_variables() const;

 private:
  std::filesystem::path path_;
};

}  // namespace lobatto
