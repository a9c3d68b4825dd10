#include "run/sweep/document_forms.h"

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/suggest.h"
#include "expression/tokens.h"

namespace lobatto {
namespace {

nlohmann::ordered_json json_of_scalar(const Value& scalar) {
  if (scalar.quoted) return scalar.text;
  if (scalar.text == "true" || scalar.text == "false") return scalar.is_true();
  const std::optional<double> number = parse_number(scalar.text);
  if (!number) return scalar.text;
  if (*number == std::round(*number) && std::abs(*number) < 1e15) return static_cast<std::int64_t>(*number);
  return *number;
}

nlohmann::ordered_json json_of_value(const Value& value) {
  if (value.kind == Value::Kind::nothing) return nullptr;
  if (value.kind == Value::Kind::scalar) return json_of_scalar(value);
  const bool is_map = value.kind == Value::Kind::map;
  auto json = is_map ? nlohmann::ordered_json::object() : nlohmann::ordered_json::array();
  for (const Value& child : value.children) (is_map ? json[child.key] : json.emplace_back()) = json_of_value(child);
  return json;
}

/// `key` is the value's whole path, with dots. Elsewhere `from` is a number or a point, and a parameter may have any
/// name.
void collect_paths(Value& value, const std::string& key, const std::filesystem::path& folder,
                   std::vector<std::string*>& paths) {
  if (key.find(".parameters.") != std::string::npos) return;
  std::error_code absent;
  if (value.kind == Value::Kind::scalar &&
      (key.ends_with(".file") ||
       (key.ends_with(".from") && std::filesystem::is_directory(folder / value.text, absent))))
    paths.push_back(&value.text);
  for (Value& child : value.children)
    collect_paths(child, value.kind == Value::Kind::map ? key + '.' + lower_case(child.key) : key, folder, paths);
}

}  // namespace

std::string json_text(const Value& value) {
  return json_of_value(value).dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::vector<std::string*> paths_in(Value& root, const std::filesystem::path& folder) {
  std::vector<std::string*> paths;
  collect_paths(root, "", folder, paths);
  return paths;
}

}  // namespace lobatto
