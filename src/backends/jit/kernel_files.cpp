#include "backends/jit/kernel_files.h"

#include <algorithm>

namespace lobatto {
namespace {

void add_includes(std::string_view text, std::vector<KernelFile>& found) {
  constexpr std::string_view directive = "#include \"";
  const auto files = kernel_files();
  for (auto at = text.find(directive); at != std::string_view::npos; at = text.find(directive)) {
    text.remove_prefix(at + directive.size());
    const auto is_named = [name = text.substr(0, text.find('"'))](const KernelFile& file) { return name == file.name; };
    const auto file = std::find_if(files.begin(), files.end(), is_named);
    if (file != files.end() && std::none_of(found.begin(), found.end(), is_named)) found.push_back(*file);
  }
}

}  // namespace

std::vector<KernelFile> included_files(std::string_view source) {
  std::vector<KernelFile> found;
  add_includes(source, found);
  for (std::size_t next = 0; next < found.size(); ++next) add_includes(found[next].text, found);
  return found;
}

}  // namespace lobatto
