#pragma once

#include <filesystem>
#include <string>

namespace lobatto::staged {

/// rocBLAS reads its GEMM kernels from Tensile's files at the first product, and aborts the process if there are none
/// for the card. This looks where the rocBLAS in `library_folder` will, and throws Absence instead.
void require_tensile_files(const std::filesystem::path& library_folder, const std::string& architecture);

}  // namespace lobatto::staged
