#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace lobatto {

/// A file of kernels/, as it was when this program was built.
struct KernelFile {
  const char* name;  ///< as it is included, such as "kernels/base.h"
  const char* text;
};

std::span<const KernelFile> kernel_files();

/// From now on, kernels may include these files too. CMake's lobatto_add_laws makes one for a user's headers.
class AddedKernelFiles {
 public:
  explicit AddedKernelFiles(std::span<const KernelFile> files);
};

/// The files that `source` includes, directly or through others, under any preprocessor condition.
std::vector<KernelFile> included_files(std::string_view source);

}  // namespace lobatto
