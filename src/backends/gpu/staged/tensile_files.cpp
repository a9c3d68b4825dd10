#include "backends/gpu/staged/tensile_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "backends/gpu/library.h"

namespace lobatto::staged {
namespace {

namespace fs = std::filesystem;

bool is_readable(const fs::path& path) { return access(path.c_str(), R_OK) == 0; }

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code fault;
  for (fs::directory_iterator entry(folder, fault), end; !fault && entry != end; entry.increment(fault))
    entries.push_back(entry->path());
  return entries;
}

/// rocBLAS takes the first folder that exists, whatever it holds.
fs::path tensile_folder(const fs::path& library_folder) {
  if (const char* chosen = std::getenv("ROCBLAS_TENSILE_LIBPATH")) return chosen;
  for (const char* place :
       {"../../Tensile/library", "library", "../rocblas/library", "../Tensile/library", "rocblas/library"})
    if (is_readable(library_folder / place)) return library_folder / place;
  // Debian puts rocBLAS's version in the path.
  for (const fs::path& version : entries_of(library_folder / "rocblas"))
    if (is_readable(version / "library")) return version / "library";
  return library_folder / "rocblas/library";
}

bool has_kernels(const fs::path& folder, const std::string& architecture) {
  const auto has_catalogue = [&](const std::string& stem) {
    return is_readable(folder / (stem + ".dat")) || is_readable(folder / (stem + ".yaml"));
  };
  if (has_catalogue("TensileLibrary_lazy_" + architecture) || has_catalogue("TensileLibrary_" + architecture))
    return true;
  // With one catalogue for all cards, the names of the code objects tell which it was built for.
  return has_catalogue("TensileLibrary") && std::ranges::any_of(entries_of(folder), [&](const fs::path& file) {
           const std::string name = file.filename();
           return name.find(architecture) != std::string::npos && name.ends_with("co");
         });
}

}  // namespace

void require_tensile_files(const fs::path& library_folder, const std::string& architecture) {
  const fs::path base = tensile_folder(library_folder);
  const fs::path folder = is_readable(base / architecture) ? base / architecture : base;
  // Where there is a folder for each XNACK mode, both are needed, since the mode can change from run to run.
  const auto has_mode = [&](const char* mode) {
    const fs::path own = base / (architecture + mode);
    return has_kernels(is_readable(own) ? own : folder, architecture);
  };
  if (!base.empty() && has_mode("-xnack-") && has_mode("-xnack+")) return;
  throw Absence(
      fmt::format("rocBLAS has no Tensile files for {} in '{}'; load a ROCm that was built for this card, or "
                  "set ROCBLAS_TENSILE_LIBPATH to their folder",
                  architecture, folder.string()));
}

}  // namespace lobatto::staged
