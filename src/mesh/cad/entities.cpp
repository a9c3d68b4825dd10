#include "mesh/cad/entities.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/suggest.h"
#include "base/text.h"

namespace lobatto::cad {
namespace {

/// Gmsh's name for a part is its path through the assembly.
std::string_view last_of_path(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Whether it is like the name of an entity's own group, which it must not be mistaken for.
bool is_reserved_name(const std::string& name) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  for (int dimension = 0; dimension <= 3; ++dimension)
    if (digits < name.size() && name.substr(0, digits) == fmt::format("{}_", entity_word(dimension))) return true;
  return digits == 0 || name == "boundary";
}

}  // namespace

const char* gmsh_word(int dimension) { return std::array{"Point", "Curve", "Surface", "Volume"}.at(dimension); }

std::string script_list(std::span<const int> numbers) {
  std::string text;
  for (const int number : numbers) text += fmt::format("{}{}", text.empty() ? "" : ", ", number);
  return text;
}

std::vector<int> numbers_of_list(GmshProcess& gmsh, const std::string& list) {
  const std::string script = fmt::format(R"(lobatto_list() = {};
For lobatto_i In {{0 : #lobatto_list() - 1}}
  Printf("%.17g", lobatto_list(lobatto_i)) >> "reply";
EndFor)",
                                         list);
  std::set<int> numbers;
  for (const std::string& line : gmsh.run(script).lines)
    for (const double number : numbers_in_reply(line)) numbers.insert(static_cast<int>(std::abs(number)));
  return {numbers.begin(), numbers.end()};
}

Body body_of(GmshProcess& gmsh) {
  Body body;
  for (body.dimension = 3; body.dimension > 0; --body.dimension) {
    body.numbers.at(body.dimension) = numbers_of_list(gmsh, fmt::format("{}{{:}}", gmsh_word(body.dimension)));
    if (!body.numbers.at(body.dimension).empty()) break;
  }
  for (int above = body.dimension; above > 0 && !body.numbers.at(above).empty(); --above)
    body.numbers.at(above - 1) = numbers_of_list(
        gmsh, fmt::format("Boundary{{ {}{{{}}}; }}", gmsh_word(above), script_list(body.numbers.at(above))));
  return body;
}

std::vector<GeometryEntity> survey(GmshProcess& gmsh, int dimension, std::span<const int> numbers, Detail detail) {
  std::vector<GeometryEntity> entities;
  for (const int number : numbers) entities.push_back({dimension, number});
  if (detail == Detail::none) return entities;
  const bool has_measure = detail == Detail::all && dimension > 0;
  std::string script;
  for (const int number : numbers) {
    const std::string entity = fmt::format("{}{{{}}}", gmsh_word(dimension), number);
    script += fmt::format("Printf(\"%.17g %.17g %.17g %.17g %.17g %.17g\", BoundingBox {}) >> \"reply\";\n", entity);
    if (has_measure)
      script += fmt::format("Printf(\"%.17g %.17g %.17g %.17g\", Mass {0}, CenterOfMass {0}) >> \"reply\";\n", entity);
    if (has_measure) script += fmt::format("Printf(StrReplace({}, \"\n\", \" \")) >> \"reply\";\n", entity);
  }
  const std::vector<std::string> lines = gmsh.run(script).lines;
  std::size_t line = 0;
  for (GeometryEntity& entity : entities) {
    const std::vector<double> box = numbers_in_reply(lines.at(line++));
    const std::vector<double> mass = has_measure ? numbers_in_reply(lines.at(line++)) : std::vector<double>();
    for (int axis = 0; axis < 3; ++axis) {
      entity.lower[axis] = box.at(axis);
      entity.upper[axis] = box.at(3 + axis);
      if (has_measure) entity.centre[axis] = mass.at(1 + axis);
    }
    if (!has_measure) continue;
    entity.measure = std::abs(mass.front());
    add_name(entity, last_of_path(lines.at(line++)));
  }
  return entities;
}

void add_name(GeometryEntity& entity, std::string_view name) {
  // Neither a script nor a mesh file can hold a double quote, or a much longer name.
  constexpr std::size_t longest = 120;
  std::string text = as_utf8(trimmed(name));
  std::ranges::replace(text, '"', '\'');
  std::erase_if(text, is_control);
  while (text.size() > longest || !is_utf8(text)) text.pop_back();
  const std::string lower = lower_case(text);
  for (const char* nameless : {"", "none", "unnamed", "unknown", "default", "solid", "compound", "shell", "face"})
    if (lower == nameless) return;
  if (lower.starts_with("open cascade ") || lower.starts_with("=>") || is_reserved_name(text)) return;
  if (std::ranges::count(entity.names, text) == 0) entity.names.push_back(std::move(text));
}

void add_groups(GmshProcess& gmsh, std::span<const GeometryEntity> entities, int last_own_tag) {
  std::string script;
  std::map<std::pair<int, std::string>, std::vector<int>> named;
  int last_tag = 0;
  for (const GeometryEntity& entity : entities) {
    script += fmt::format("Physical {0}(\"{1}_{2}\", {3}) = {{{2}}};\n", gmsh_word(entity.dimension),
                          entity_word(entity.dimension), entity.number, last_own_tag + entity.number);
    for (const std::string& name : entity.names) named[{entity.dimension, name}].push_back(entity.number);
    last_tag = std::max(last_tag, last_own_tag + entity.number);
  }
  for (const auto& [group, members] : named)
    script += fmt::format("Physical {}(\"{}\", {}) = {{{}}};\n", gmsh_word(group.first), group.second, ++last_tag,
                          script_list(members));
  gmsh.run(script);
}

}  // namespace lobatto::cad
