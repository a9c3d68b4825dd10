#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace lobatto {

/// Why a vendor's software or hardware cannot be used.
struct Absence : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Symbol {
  const char* name = nullptr;
  void* address = nullptr;
};

/// A vendor's C function that returns a status, 0 for success.
template <class... Arguments>
struct Entry : Symbol {
  Entry() = default;
  Entry(Symbol symbol) : Symbol(symbol) {}

  int operator()(Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
  }
};

/// A shared library that is loaded at run time, and stays loaded.
class Library {
 public:
  /// The first of these names or paths that loads.
  static std::optional<Library> open(const std::vector<std::string>& candidates);

  /// Each name as it is, for the loader's own search; then each in the lib64 and lib folders of `$root_variable` and
  /// of `usual_root`.
  static std::vector<std::string> candidate_paths(const std::vector<std::string>& names, const char* root_variable,
                                                  const char* usual_root);

  bool has(const char* name) const;
  /// Throws Absence.
  Symbol operator[](const char* name) const;

  /// With links resolved.
  std::filesystem::path file() const;

 private:
  explicit Library(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace lobatto
