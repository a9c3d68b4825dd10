#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace lobatto {

/// Why a vendor's software or hardware cannot be used.
struct Absence : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// No file of a library was found, as opposed to one that does not load or does not suit.
struct NotInstalled : Absence {
  using Absence::Absence;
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
  /// Where a vendor's toolkit may be installed: its libraries are in lib64 or lib below these.
  struct Roots {
    const char* variable = nullptr;
    const char* usual = nullptr;
  };

  /// The places are tried in this order: the process itself, `folder`, the variable's root, the loader's own search,
  /// and the usual root.
  struct Search {
    std::string title;               ///< for messages
    std::vector<std::string> names;  ///< of files, the best first
    std::filesystem::path folder{};
    Roots roots{};
    /// Libraries that it asks the loader for by name. They are taken from its own folder first, so that another
    /// release on the library path does not supply them.
    std::vector<std::string> companions{};
    /// Why a library that has loaded does not suit, as a predicate such as "does not know sm_90"; empty if it does.
    std::function<std::string(const Library&)> objection{};
  };

  /// The first that loads and suits. Throws NotInstalled, or an Absence with the loader's errors and the objections.
  static Library find(const Search& search);

  /// The first of these names or paths that loads.
  static std::optional<Library> open(const std::vector<std::string>& candidates);

  /// The paths of the libraries in this process whose file names start with `name`, in the order of their loading.
  static std::vector<std::string> in_process(const std::string& name);

  /// Null if neither it nor a library that it needs has the symbol.
  void* address_of(const char* name) const;
  bool has(const char* name) const { return address_of(name) != nullptr; }
  /// Throws Absence.
  Symbol operator[](const char* name) const;

  /// As the loader has it.
  std::filesystem::path loaded_as() const;
  /// With links resolved.
  std::filesystem::path file() const;

  /// Its file, and what was wrong with any that find() tried before it.
  std::string description() const;

 private:
  explicit Library(void* handle) : handle_(handle) {}

  void* handle_;
  std::string passed_over_;
};

}  // namespace lobatto
