// What can be told of a geometry's file without Gmsh.
#include "mesh/cad/geometry_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "base/file_contents.h"
#include "base/suggest.h"
#include "base/text.h"
#include "mesh/cad/meshing.h"

namespace lobatto {
namespace {

/// The words, numbers and quoted strings of a .geo file, without its comments. A string keeps its first quote.
std::vector<std::string_view> words_of_script(std::string_view text) {
  std::vector<std::string_view> words;
  const auto skip_past = [&](std::string_view end, std::size_t from) {
    const std::size_t at = std::min(text.find(end, from), text.size());
    const std::string_view skipped = text.substr(0, at);
    text.remove_prefix(std::min(at + end.size(), text.size()));
    return skipped;
  };
  while (!text.empty()) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
    if (text.starts_with("//")) {
      skip_past("\n", 2);
    } else if (text.starts_with("/*")) {
      skip_past("*/", 2);
    } else if (text.front() == '"' || text.front() == '\'') {
      words.push_back(skip_past(text.substr(0, 1), 1));
    } else {
      if (length > 0) words.push_back(text.substr(0, length));
      text.remove_prefix(std::max<std::size_t>(length, 1));
    }
  }
  return words;
}

/// The parameters of an IGES file's global section. Text is written as its length, an H, and its characters.
std::vector<std::string> iges_parameters(std::string_view text) {
  constexpr std::size_t width = 72;
  std::string section;
  for (const std::string& line : split(text.substr(0, 1 << 16), '\n'))
    if (line.size() > width && line[width] == 'G') section += line.substr(0, width);
  const char separator = section.starts_with("1H") && section.size() > 2 ? section[2] : ',';
  std::vector<std::string> parameters(1);
  for (std::size_t at = 0; at < section.size(); ++at) {
    if (section[at] == separator) {
      parameters.emplace_back();
    } else if (section[at] == 'H') {
      const std::size_t length = std::min<std::size_t>(std::strtoul(parameters.back().c_str(), nullptr, 10), 1 << 16);
      parameters.back() = section.substr(at + 1, length);
      at += length;
    } else {
      parameters.back() += section[at];
    }
  }
  return parameters;
}

}  // namespace

namespace cad {

std::optional<Format> format_of(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".geo") return Format::geo;
  if (extension == ".step" || extension == ".stp") return Format::step;
  if (extension == ".iges" || extension == ".igs") return Format::iges;
  if (extension == ".brep") return Format::brep;
  return std::nullopt;
}

LengthUnit unit_of_length(double millimetres) {
  const std::array<LengthUnit, 9> known{{{"nanometres", 1e-6},
                                         {"micrometres", 1e-3},
                                         {"mils", 0.0254},
                                         {"millimetres", 1},
                                         {"centimetres", 10},
                                         {"inches", 25.4},
                                         {"feet", 304.8},
                                         {"metres", 1e3},
                                         {"kilometres", 1e6}}};
  for (const LengthUnit& unit : known)
    if (std::abs(millimetres / unit.millimetres - 1) < 1e-9) return unit;
  return {fmt::format("units of {:g} mm", millimetres), millimetres};
}

std::optional<LengthUnit> unit_of_iges(std::string_view text) {
  constexpr std::size_t unit_flag = 13;
  // By that flag, from 1. A flag of 3 leaves the unit to its name; we then give millimetres.
  constexpr std::array millimetres{25.4, 1.0, 1.0, 304.8, 1609344.0, 1e3, 1e6, 0.0254, 1e-3, 10.0, 2.54e-5};
  const std::vector<std::string> parameters = iges_parameters(text);
  const long flag = parameters.size() > unit_flag ? std::strtol(parameters[unit_flag].c_str(), nullptr, 10) : 0;
  if (flag < 1 || flag > std::ssize(millimetres)) return std::nullopt;
  return unit_of_length(millimetres.at(flag - 1));
}

int order_commanded_by(std::string_view script) {
  const std::vector<std::string_view> words = words_of_script(script);
  int order = 0;
  for (std::size_t i = 1; i < words.size(); ++i)
    if (words[i - 1] == "SetOrder" && words[i].size() == 1 && is_digit(words[i].front())) order = words[i][0] - '0';
  return order;
}

}  // namespace cad

bool is_geometry(const std::filesystem::path& file) {
  if (!cad::format_of(file)) return false;
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) return true;
  // Some programs give a mesh the extension .geo.
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start != "$Mes" && start != "\x89HDF" && !(start.starts_with("CDF") && is_control(start.back()));
}

std::vector<std::filesystem::path> files_included_by(const std::filesystem::path& file) {
  std::vector files{file};
  for (std::size_t next = 0; next < files.size(); ++next) {
    if (cad::format_of(files[next]) != cad::Format::geo) continue;
    const std::string script = contents_of(files[next]);
    const std::vector<std::string_view> words = words_of_script(script);
    for (std::size_t i = 1; i < words.size(); ++i) {
      const bool reads = words[i - 1] == "Include" || words[i - 1] == "Merge" || words[i - 1] == "ShapeFromFile";
      if (!reads || is_word_character(words[i].front())) continue;
      std::error_code absent;
      const auto named = std::filesystem::canonical(files[next].parent_path() / words[i].substr(1), absent);
      if (std::filesystem::is_regular_file(named, absent) && std::ranges::count(files, named) == 0)
        files.push_back(named);
    }
  }
  files.erase(files.begin());
  return files;
}

const char* entity_word(int dimension) { return std::array{"vertex", "edge", "face", "solid"}.at(dimension); }

}  // namespace lobatto
