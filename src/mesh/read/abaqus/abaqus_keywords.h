// The keywords that bear on a mesh, and how they may be shortened.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/error.h"

namespace lobatto::foreign {

/// A line such as `*Element, type=C3D8`. Its name and its parameters' names are in lower case, with no spaces.
struct Keyword {
  enum class Role {
    other,        ///< materials, loads, steps and output, which a case gives anew
    read,         ///< it defines nodes, elements, sets or instances
    section,      ///< it may give a thickness or a cross-section
    passed_over,  ///< it joins, constrains or alters the body
    unsupported,  ///< it makes nodes or elements
  };

  Place place;
  std::string name;
  std::map<std::string, std::string> parameters;
  Role role = Role::other;

  bool has(const std::string& parameter) const { return parameters.contains(parameter); }
  /// Empty if it is absent.
  std::string operator[](const std::string& parameter) const;
  std::string needed(const std::string& parameter) const;
  /// Whether the parameter has this value, or a start of it, in any letter case.
  bool says(const std::string& parameter, std::string_view value) const;
};

/// Abaqus accepts any prefix of a keyword or parameter. This expands them, and sets the role. It refuses an ambiguous
/// prefix, and a likely misspelling of a keyword that we read, since skipping that would lose part of the mesh.
void spell_out(Keyword& keyword);

/// Whether a word in lower case is one of the parameters that have no value.
bool is_bare_parameter(std::string_view word);

}  // namespace lobatto::foreign
