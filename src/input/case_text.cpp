#include "input/case_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/text_stream.h"

namespace lobatto {
namespace {

void refuse_meshes(const std::string& text, const Place& place) {
  if (text.starts_with("$MeshFormat") || (place.file.ends_with(".inp") && text.starts_with('*')))
    throw input_error(place, "this is a mesh, not a case file", "Write a .yaml case that names it as mesh.file.");
  if (place.file.ends_with(".geo") || text.starts_with("ISO-10303"))
    throw input_error(place, "this is a geometry, not a case file", "Write a .yaml case that names it as mesh.file.");
}

void refuse_control_characters(const std::string& text, const std::string& file) {
  const auto found = std::find_if(text.begin(), text.end(),
                                  [](char byte) { return is_control(byte) && byte != '\n' && byte != '\t'; });
  if (found == text.end()) return;
  throw input_error({file, static_cast<int>(1 + std::count(text.begin(), found, '\n'))},
                    fmt::format("this is not plain text: it holds the control character {:#04x}", int{*found}),
                    "Check that it is the right file, and save it as plain text in UTF-8.");
}

}  // namespace

std::string read_case_text(const std::filesystem::path& file) {
  constexpr std::size_t largest_file = 1 << 20;
  const Place place{file.string()};
  TextStream stream(place.file, "case file", place);
  std::string text;
  while (stream.read(text)) {
    refuse_meshes(text, place);
    if (text.size() > largest_file)
      throw input_error(place, "the case file is larger than the limit of 1 MiB", "Check that it is the right file.");
  }
  refuse_control_characters(text, place.file);
  return text;
}

}  // namespace lobatto
