#include "backends/gpu/library.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cerrno>
#include <memory>
#include <set>
#include <system_error>

#include "base/process.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

struct Unload {
  void operator()(void* handle) const { dlclose(handle); }
};
using Loaded = std::unique_ptr<void, Unload>;

Loaded load_privately(const std::string& name) { return Loaded(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)); }

/// Paths, and bare names for the loader's own search.
std::vector<fs::path> candidates_of(const Library::Search& search) {
  std::vector<fs::path> candidates;
  // Each file once, whatever links lead to it: AMD's comgr, a companion, aborts if it is unloaded and loaded again.
  std::set<fs::path> files;
  const auto add_folder = [&](const fs::path& folder) {
    for (const std::string& name : search.names) {
      std::error_code missing;
      const fs::path file = fs::canonical(folder / name, missing);
      if (!missing && files.insert(file).second) candidates.push_back(folder / name);
    }
  };
  const auto add_root = [&](const fs::path& root) {
    if (root.empty()) return;
    add_folder(root / "lib64");
    add_folder(root / "lib");
  };
  for (const std::string& name : search.names)
    for (const std::string& path : Library::in_process(name)) candidates.emplace_back(path);
  if (!search.folder.empty()) add_folder(search.folder);
  if (search.roots.variable) add_root(variable_text(search.roots.variable));
  candidates.insert(candidates.end(), search.names.begin(), search.names.end());
  if (search.roots.usual) add_root(search.roots.usual);
  return candidates;
}

std::vector<Loaded> load_companions(const fs::path& library, const std::vector<std::string>& names) {
  std::vector<Loaded> loaded;
  if (!library.has_parent_path() || !Library::in_process(library.filename()).empty()) return loaded;
  for (const std::string& name : names)
    if (Library::in_process(name).empty()) loaded.push_back(load_privately(library.parent_path() / name));
  return loaded;
}

/// When a library that it needs is missing, the loader's error starts with that one's name instead.
bool says_missing(const std::string& error, const std::string& name) {
  return error.starts_with(name + ": ") && error.ends_with(std::generic_category().message(ENOENT));
}

NotInstalled not_installed(const Library::Search& search) {
  std::string places = "on the library path";
  if (!search.folder.empty()) places += ", in " + search.folder.string();
  if (const char* variable = search.roots.variable) {
    const std::string_view root = variable_text(variable);
    places += fmt::format(" or under {} ({})", variable, root.empty() ? "not set" : root);
  }
  return NotInstalled{fmt::format("{} ({}) is not {}", search.title, search.names.front(), places)};
}

}  // namespace

Library Library::find(const Search& search) {
  std::string faults;
  std::set<std::string> reasons;  // several names often lead to one file
  const auto note = [&](const std::string& reason, const std::string& fault) {
    if (reasons.insert(reason).second) faults += (faults.empty() ? "" : ", and ") + fault;
  };
  for (const fs::path& candidate : candidates_of(search)) {
    std::vector<Loaded> companions = load_companions(candidate, search.companions);
    Loaded loaded = load_privately(candidate);
    if (!loaded) {
      const std::string error = dlerror();
      if (!says_missing(error, candidate)) note(error, fmt::format("{} does not load ({})", candidate.string(), error));
      continue;
    }
    Library library(loaded.get());
    if (const std::string objection = search.objection ? search.objection(library) : ""; !objection.empty()) {
      const std::string fault = library.file().string() + ' ' + objection;
      note(fault, fault);
      continue;  // it is unloaded, or it would answer for the next library of its name
    }
    for (Loaded& companion : companions) static_cast<void>(companion.release());
    library.handle_ = loaded.release();
    library.passed_over_ = faults;
    return library;
  }
  if (faults.empty()) throw not_installed(search);
  throw Absence(fmt::format("{} cannot be used: {}", search.title, faults));
}

std::optional<Library> Library::open(const std::vector<std::string>& candidates) {
  for (const std::string& candidate : candidates)
    if (Loaded loaded = load_privately(candidate)) return Library(loaded.release());
  return std::nullopt;
}

std::vector<std::string> Library::in_process(const std::string& name) {
  std::vector<std::string> paths;
  const auto add = [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  std::erase_if(paths, [&](const fs::path& path) { return !path.filename().string().starts_with(name); });
  return paths;
}

void* Library::address_of(const char* name) const { return dlsym(handle_, name); }

Symbol Library::operator[](const char* name) const {
  if (void* address = address_of(name)) return {name, address};
  throw Absence(fmt::format("{} is too old: it has no {}", file().string(), name));
}

fs::path Library::loaded_as() const {
  link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map->l_name;
}

fs::path Library::file() const {
  std::error_code error;
  const fs::path resolved = fs::canonical(loaded_as(), error);
  return error ? loaded_as() : resolved;
}

std::string Library::description() const {
  return file().string() + (passed_over_.empty() ? "" : ", taken because " + passed_over_);
}

}  // namespace lobatto
