#include "backends/jit/kernel_files.h"

#include <algorithm>

namespace lobatto {
namespace {

std::vector<KernelFile>& includable_files() {
  static std::vector<KernelFile> files(kernel_files().begin(), kernel_files().end());
  return files;
}

void add_includes(std::string_view text, std::vector<KernelFile>& found) {
  constexpr std::string_view directive = "#include \"";
  const std::vector<KernelFile>& files = includable_files();
  for (auto at = text.find(directive); at != std::string_view::npos; at = text.find(directive)) {
    text.remove_prefix(at + directive.size());
    const auto is_named = [name = text.substr(0, text.find('"'))](const KernelFile& file) { return name == file.name; };
    const auto file = std::find_if(files.begin(), files.end(), is_named);
    if (file != files.end() && std::none_of(found.begin(), found.end(), is_named)) found.push_back(*file);
  }
}

}  // namespace

AddedKernelFiles::AddedKernelFiles(std::span<const KernelFile> files) {
  includable_files().insert(includable_files().end(), files.begin(), files.end());
}

std::vector<KernelFile> included_files(std::string_view source) {
  std::vector<KernelFile> found;
  add_includes(source, found);
  for (std::size_t next = 0; next < found.size(); ++next) add_includes(found[next].text, found);
  return found;
}

}  // namespace lobatto
