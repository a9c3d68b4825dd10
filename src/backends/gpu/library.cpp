#include "backends/gpu/library.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>

namespace lobatto {

std::optional<Library> Library::open(const std::vector<std::string>& candidates) {
  for (const std::string& candidate : candidates)
    if (void* handle = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_LOCAL)) return Library(handle);
  return std::nullopt;
}

std::vector<std::string> Library::candidate_paths(const std::vector<std::string>& names, const char* root_variable,
                                                  const char* usual_root) {
  std::vector<std::string> paths = names;
  for (const char* root : std::initializer_list<const char*>{std::getenv(root_variable), usual_root}) {
    if (!root || *root == '\0') continue;
    for (const std::string& name : names)
      for (const char* folder : {"lib64", "lib"}) paths.push_back(std::filesystem::path(root) / folder / name);
  }
  return paths;
}

bool Library::has(const char* name) const { return dlsym(handle_, name) != nullptr; }

Symbol Library::operator[](const char* name) const {
  if (void* address = dlsym(handle_, name)) return {name, address};
  throw Absence(fmt::format("{} is too old: it has no {}", file().string(), name));
}

std::filesystem::path Library::file() const {
  link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  std::error_code error;
  const auto resolved = std::filesystem::canonical(map->l_name, error);
  return error ? map->l_name : resolved;
}

}  // namespace lobatto
