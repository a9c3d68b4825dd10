#include "input/document.h"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/text.h"

namespace lobatto {
namespace {

/// Whether all YAML readers parse the text alike without quotes. They differ over these characters, above all inside
/// brackets.
bool can_stand_bare(const std::string& text) {
  return text.find_first_of("?:") == std::string::npos &&
         std::count(text.begin(), text.end(), '(') == std::count(text.begin(), text.end(), ')');
}

void write_scalar(YAML::Emitter& out, const std::string& text, bool quoted) {
  if (quoted || !can_stand_bare(text)) out << YAML::DoubleQuoted;
  out << text;
}

bool holds_map(const Value& value) {
  return value.kind == Value::Kind::map || std::any_of(value.children.begin(), value.children.end(), holds_map);
}

void write(YAML::Emitter& out, const Value& value) {
  if (value.kind == Value::Kind::scalar) return write_scalar(out, value.text, value.quoted);
  if (value.kind == Value::Kind::nothing) {
    out << YAML::Null;
    return;
  }
  const bool is_map = value.kind == Value::Kind::map;
  if (value.children.empty() || !holds_map(value)) out << YAML::Flow;
  out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
  for (const Value& child : value.children) {
    if (is_map) write_scalar(out, child.key, child.key == "<<");
    write(out, child);
  }
  out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

Value* Value::find(std::string_view name) { return const_cast<Value*>(std::as_const(*this).find(name)); }

const Value* Value::find(std::string_view name) const {
  for (const Value& child : children)
    if (child.key == name) return &child;
  return nullptr;
}

const Value& Value::operator[](std::string_view name) const {
  const Value* member = find(name);
  if (member == nullptr) throw std::logic_error(fmt::format("the case schema does not guarantee {}", name));
  return *member;
}

const Expression& Value::expression() const {
  if (!meaning) throw std::logic_error(fmt::format("the case schema does not make {} a number", key));
  return *meaning;
}

std::string document_text(const Value& document) {
  YAML::Emitter out;
  write(out, document);
  return fmt::format("{}\n", out.c_str());
}

Error duplicate_key(const Value& first, const Value& second) {
  const std::string where = first.place.line > 0 ? fmt::format(", first given on line {}", first.place.line) : "";
  return input_error(second.place, fmt::format("duplicate key {}{}", in_quotes(second.key), where),
                     "Keep one of the two. If a new entry of a list starts here, start it with '- '.");
}

}  // namespace lobatto
