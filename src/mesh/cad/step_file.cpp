#include "mesh/cad/step_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>
#include <utility>

#include "base/text.h"

namespace lobatto::cad {
namespace {

/// Takes a string from the start of `text`, which is past its opening quote. A quote within it is doubled.
std::string take_step_string(std::string_view& text) {
  std::string value;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '\'' && !text.starts_with('\'')) break;
    if (letter == '\'') text.remove_prefix(1);
    if (!is_control(letter)) value += letter;
  }
  return value;
}

void append_character(std::string_view hexadecimal, std::string& text) {
  const unsigned long code = std::strtoul(std::string(hexadecimal).c_str(), nullptr, 16);
  const int later_bytes = code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
  text += static_cast<char>(std::array{0x00UL, 0xC0UL, 0xE0UL}.at(later_bytes) | code >> 6 * later_bytes);
  for (int byte = later_bytes - 1; byte >= 0; --byte) text += static_cast<char>(0x80 | (code >> 6 * byte & 0x3F));
}

/// STEP writes other letters than ASCII's as \X\E4, or as \X2\00E400F6\X0\ for several.
std::string unescaped(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    std::size_t used = 1;
    if (const std::size_t end = name.find("\\X0\\"); name.starts_with("\\X2\\") && end != std::string_view::npos) {
      for (used = 4; used + 4 <= end; used += 4) append_character(name.substr(used, 4), text);
      used = end + 4;
    } else if (name.starts_with("\\X\\") && name.size() >= 5) {
      append_character(name.substr(3, 2), text);
      used = 5;
    } else {
      text += name.front();
    }
    name.remove_prefix(used);
  }
  return text;
}

double millimetres_in_si_unit(const std::string& body) {
  constexpr std::array prefixes{std::pair{"(.NANO.,", 1e-6}, std::pair{"(.MICRO.,", 1e-3}, std::pair{"(.MILLI.,", 1.0},
                                std::pair{"(.CENTI.,", 1e1}, std::pair{"(.DECI.,", 1e2},   std::pair{"($,", 1e3},
                                std::pair{"(.KILO.,", 1e6}};
  for (const auto& [prefix, millimetres] : prefixes)
    if (body.find(std::string(prefix) + ".METRE.)") != std::string::npos) return millimetres;
  return 0;
}

Point point_in(const std::string& body) {
  Point point{};
  const std::vector<std::string> numbers = split(body.substr(body.rfind('(') + 1), ',');
  for (std::size_t i = 0; i < std::min(numbers.size(), point.size()); ++i)
    point[i] = std::strtod(numbers[i].c_str(), nullptr);
  return point;
}

}  // namespace

StepFile::StepFile(std::string_view text) {
  Instance statement;
  bool has_name = false;
  while (!text.empty()) {
    if (text.starts_with("/*")) {
      text.remove_prefix(std::min(text.find("*/", 2), text.size() - 2) + 2);
      continue;
    }
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '\'') {
      std::string value = take_step_string(text);
      if (!std::exchange(has_name, true)) statement.name = std::move(value);
    } else if (letter == ';') {
      add(std::exchange(statement, {}));
      has_name = false;
    } else if (letter != ' ' && !is_control(letter)) {
      statement.body += letter;
    }
  }
}

void StepFile::add(Instance statement) {
  const std::size_t equals = statement.body.find('=');
  if (!statement.body.starts_with('#') || equals == std::string::npos) return;
  const std::int64_t id = std::strtoll(&statement.body[1], nullptr, 10);
  statement.body.erase(0, equals + 1);
  for (std::size_t at = statement.body.find('#'); at != std::string::npos; at = statement.body.find('#', at + 1))
    statement.references.push_back(std::strtoll(&statement.body[at + 1], nullptr, 10));
  instances_[id] = std::move(statement);
}

const StepFile::Instance& StepFile::at(std::int64_t id) const {
  static const Instance absent;
  const auto found = instances_.find(id);
  return found == instances_.end() ? absent : found->second;
}

double StepFile::millimetres_in(std::int64_t id) const {
  constexpr std::string_view measure = "LENGTH_MEASURE(";
  constexpr int longest_chain = 8;
  double factor = 1;
  for (int link = 0; link < longest_chain; ++link) {
    const Instance& unit = at(id);
    if (unit.has("SI_UNIT(")) return factor * millimetres_in_si_unit(unit.body);
    if (unit.references.empty()) return 0;
    if (unit.has(measure))
      factor *= std::strtod(&unit.body[unit.body.find(measure) + measure.size()], nullptr);
    else if (!unit.has("CONVERSION_BASED_UNIT("))
      return 0;
    id = unit.references.front();
  }
  return 0;
}

std::optional<LengthUnit> StepFile::unit() const {
  std::set<double> lengths;
  for (const auto& [id, context] : instances_) {
    if (!context.has("GLOBAL_UNIT_ASSIGNED_CONTEXT(")) continue;
    for (const std::int64_t unit : context.references)
      if (const double length = millimetres_in(unit); at(unit).has("LENGTH_UNIT(") && std::isnormal(length))
        lengths.insert(unit_of_length(length).millimetres);
  }
  if (lengths.size() != 1 || *lengths.begin() < 0) return std::nullopt;
  return unit_of_length(*lengths.begin());
}

std::vector<Point> StepFile::vertices_of(const Instance& face) const {
  constexpr std::array topology{"FACE_BOUND(",    "FACE_OUTER_BOUND(", "EDGE_LOOP(",
                                "ORIENTED_EDGE(", "EDGE_CURVE(",       "VERTEX_LOOP("};
  std::vector<Point> vertices;
  std::set<std::int64_t> seen;
  for (std::vector<std::int64_t> pending = face.references; !pending.empty();) {
    const Instance& next = at(pending.back());
    const bool is_new = seen.insert(pending.back()).second;
    pending.pop_back();
    if (!is_new || next.references.empty()) continue;
    if (next.body.starts_with("VERTEX_POINT("))
      vertices.push_back(point_in(at(next.references.front()).body));
    else if (std::ranges::any_of(topology, [&](const char* type) { return next.body.starts_with(type); }))
      pending.insert(pending.end(), next.references.begin(), next.references.end());
  }
  return vertices;
}

std::vector<StepFile::Solid> StepFile::solids() const {
  std::vector<Solid> solids;
  for (const auto& [id, body] : instances_) {
    if (!body.body.starts_with("MANIFOLD_SOLID_BREP(") && !body.body.starts_with("BREP_WITH_VOIDS(")) continue;
    Solid& solid = solids.emplace_back(Solid{unescaped(body.name), {}});
    for (const std::int64_t shell : body.references) {
      const bool is_void = at(shell).body.starts_with("ORIENTED_CLOSED_SHELL(") && !at(shell).references.empty();
      for (const std::int64_t face : at(is_void ? at(shell).references.front() : shell).references)
        solid.faces.push_back({unescaped(at(face).name), vertices_of(at(face))});
    }
  }
  return solids;
}

}  // namespace lobatto::cad
