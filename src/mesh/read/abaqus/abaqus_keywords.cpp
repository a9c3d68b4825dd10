#include "mesh/read/abaqus/abaqus_keywords.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/suggest.h"
#include "base/text.h"

namespace lobatto::foreign {
namespace {

using Names = std::vector<std::string>;

struct KnownKeyword {
  Keyword::Role role;
  Names parameters;  ///< all that it has, if it is read
};

const std::map<std::string, KnownKeyword>& known_keywords() {
  using Role = Keyword::Role;
  static const std::map<std::string, KnownKeyword> all = [] {
    std::map<std::string, KnownKeyword> keywords;
    const auto add = [&](Role role, std::string_view names, std::string_view parameters = {}) {
      for (const std::string& name : split(names, ' '))
        keywords[name] = {role, parameters.empty() ? Names() : split(parameters, ' ')};
    };
    add(Role::read, "node", "nset input system");
    add(Role::read, "element", "type elset input file offset solidelementnumbering");
    add(Role::read, "nset", "nset elset generate instance internal unsorted");
    add(Role::read, "elset", "elset generate instance internal unsorted");
    add(Role::read, "surface", "name type combine crop internal");
    add(Role::read, "instance", "name part instance library");
    add(Role::read, "include", "input password");
    add(Role::read, "part", "name");
    add(Role::read, "heading system assembly endpart endinstance");
    add(Role::section,
        "solidsection shellsection shellgeneralsection membranesection beamsection beamgeneralsection framesection",
        "elset composite nodalthickness shellthickness membranethickness section");
    add(Role::section, "nodalthickness", "input generate");
    add(Role::passed_over,
        "tie equation mpc contact contactpair rigidbody embeddedelement coupling kinematiccoupling "
        "distributingcoupling "
        "shelltosolidcoupling fastener cyclicsymmetrymodel pre-tensionsection modelchange displaybody imperfection "
        "adjust "
        "parametershapevariation nonstructuralmass rebar rebarlayer foundation");
    add(Role::unsupported, "ngen nfill ncopy nmap elgen elcopy import symmetricmodelgeneration");
    return keywords;
  }();
  return all;
}

/// The name that is `start`, or else all that begin with it.
Names completions(const std::string& start, const Names& names) {
  if (std::find(names.begin(), names.end(), start) != names.end()) return {start};
  Names found;
  std::copy_if(names.begin(), names.end(), std::back_inserter(found),
               [&](const std::string& name) { return name.starts_with(start); });
  return found;
}

void refuse_slip_in_name(const Keyword& keyword) {
  static const Names essential = split("node element nset elset surface instance include system", ' ');
  for (const std::string& name : essential)
    if (keyword.name.starts_with(name) && keyword.name.find('=') != std::string::npos)
      throw input_error(keyword.place, fmt::format("no comma follows *{}", name),
                        "Put one before its first parameter.");
  const std::string guess = nearest_name(keyword.name, essential);
  if (!guess.empty() && guess.front() == keyword.name.front())
    throw input_error(keyword.place, fmt::format("there is no keyword {}", in_quotes('*' + keyword.name)),
                      fmt::format("Did you mean *{}?", guess));
}

void spell_out_parameters(Keyword& keyword, const Names& known) {
  std::map<std::string, std::string> parameters;
  for (auto& [name, value] : keyword.parameters) {
    if (name.empty()) continue;
    const Names found = completions(name, known);
    const std::string guess = found.empty() ? nearest_name(name, known) : one_of(found);
    if (found.size() != 1 && !guess.empty() && keyword.role == Keyword::Role::read)
      throw input_error(keyword.place, fmt::format("*{} has no parameter {}", keyword.name, in_quotes(name)),
                        fmt::format("Did you mean {}?", guess));
    parameters[found.size() == 1 ? found.front() : name] = std::move(value);
  }
  keyword.parameters = std::move(parameters);
}

}  // namespace

std::string Keyword::operator[](const std::string& parameter) const {
  const auto found = parameters.find(parameter);
  return found == parameters.end() ? std::string() : found->second;
}

std::string Keyword::needed(const std::string& parameter) const {
  std::string value = (*this)[parameter];
  if (value.empty())
    throw input_error(place, fmt::format("*{} has no {}", name, parameter), fmt::format("Add {}=...", parameter));
  return value;
}

bool Keyword::says(const std::string& parameter, std::string_view value) const {
  const std::string given = lower_case((*this)[parameter]);
  return !given.empty() && value.starts_with(given);
}

void spell_out(Keyword& keyword) {
  static const Names names = [] {
    Names all;
    for (const auto& entry : known_keywords()) all.push_back(entry.first);
    return all;
  }();
  // Some programs close a file with *END, and the other two are whole keywords.
  if (keyword.name.empty() || keyword.name == "end" || keyword.name == "parameter" || keyword.name == "distributing" ||
      keyword.name == "kinematic")
    return;
  Names found = completions(keyword.name, names);
  if (keyword.name == "nod") found = {"node"};  // and not *NODAL THICKNESS
  if (found.empty()) return refuse_slip_in_name(keyword);
  const KnownKeyword& known = known_keywords().at(found.front());
  const auto is_alike = [&](const std::string& name) { return known_keywords().at(name).role == known.role; };
  if (found.size() > 1 && (known.role == Keyword::Role::read || !std::all_of(found.begin(), found.end(), is_alike)))
    throw input_error(keyword.place, fmt::format("*{} may be short for {}", keyword.name, one_of(found)),
                      "Write it out.");
  keyword.name = found.front();
  keyword.role = known.role;
  spell_out_parameters(keyword, known.parameters);
}

bool is_bare_parameter(std::string_view word) {
  const Names bare = split("generate internal unsorted", ' ');
  return word.size() >= 3 && !completions(std::string(word), bare).empty();
}

}  // namespace lobatto::foreign
