#include "input/rule.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "input/field_from_run.h"
#include "input/schema.h"

namespace lobatto {
namespace {

std::string followed_by(std::string_view words, const std::string& more) {
  return fmt::format("{}{}{}", words, more.empty() ? "" : " ", more);
}

std::string list_in_words(const KeyRule& list) {
  std::string count;
  if (list.most != KeyRule::unbounded)
    count = list.least == list.most ? fmt::format("{} ", list.most) : fmt::format("{} to {} ", list.least, list.most);
  const KeyRule& entry = list.parts.front();
  if (entry.kind == KeyRule::Kind::list) return fmt::format("a list of {}rows", count);
  if (entry.kind == KeyRule::Kind::record) return fmt::format("a list of {}maps", count);
  return fmt::format("a list of {}entries, each {}", count, entry.in_words());
}

std::string either_in_words(const KeyRule& either) {
  std::string words = either.parts.front().in_words();
  for (std::size_t i = 1; i < either.parts.size(); ++i) {
    const char* list = i == 1 ? "; or a list of those" : "; or a list of such lists";
    words.append(either.parts[i].is_map() ? "; or a map of those" : list);
  }
  return words;
}

/// The alternative that suits the value. A map that is no table or field gets the record. Any other value gets the
/// alternative that nests lists as deeply as it does, or else the deepest.
const KeyRule& alternative_for(const Value& value, const KeyRule& either) {
  const auto is_table = [](const Value& member) { return table_schema().member(member.key) != nullptr; };
  const bool has_record = either.parts.back().is_map();
  const bool is_from_run = is_field_from_run(value) && either.parts.back().member("from") == nullptr;
  if (has_record && value.kind == Value::Kind::map && !is_from_run &&
      std::none_of(value.children.begin(), value.children.end(), is_table))
    return either.parts.back();
  std::size_t depth = 0;
  for (const Value* inner = &value; inner != nullptr && inner->kind == Value::Kind::list; ++depth)
    inner = inner->children.empty() ? nullptr : &inner->children.front();
  return either.parts[std::min(depth, either.parts.size() - (has_record ? 2 : 1))];
}

}  // namespace

KeyRule::KeyRule(Kind kind_of_value, std::vector<KeyRule> its_parts)
    : kind(kind_of_value), parts(std::move(its_parts)) {}

KeyRule&& KeyRule::as(std::string its_key, std::string its_description) && {
  key = std::move(its_key);
  description = std::move(its_description);
  return std::move(*this);
}

KeyRule&& KeyRule::required() && {
  is_required = true;
  return std::move(*this);
}

KeyRule&& KeyRule::by_default(std::string yaml) && { return std::move(*this).by_default(std::move(yaml), nullptr); }

KeyRule&& KeyRule::by_default(std::string in_words, Derivation derivation) && {
  default_text = std::move(in_words);
  derive_default = derivation;
  return std::move(*this);
}

KeyRule&& KeyRule::at_least(double bound) && {
  least = bound;
  return std::move(*this);
}

KeyRule&& KeyRule::above(double bound) && {
  excludes_least = true;
  return std::move(*this).at_least(bound);
}

KeyRule&& KeyRule::at_most(double bound) && {
  most = bound;
  return std::move(*this);
}

KeyRule&& KeyRule::below(double bound) && {
  excludes_most = true;
  return std::move(*this).at_most(bound);
}

KeyRule&& KeyRule::among(std::vector<std::string> its_choices) && {
  choices = std::move(its_choices);
  return std::move(*this);
}

KeyRule&& KeyRule::advising(std::string its_advice) && {
  advice = std::move(its_advice);
  return std::move(*this);
}

KeyRule&& KeyRule::only_with(std::vector<std::string> keys) && {
  companions = std::move(keys);
  return std::move(*this);
}

KeyRule&& KeyRule::used_by(std::vector<std::string> names) && {
  users = std::move(names);
  return std::move(*this);
}

KeyRule&& KeyRule::required_by(std::vector<std::string> names) && {
  requirers = std::move(names);
  return std::move(*this);
}

KeyRule&& KeyRule::also_used_with(std::vector<std::string> keys) && {
  activators = std::move(keys);
  return std::move(*this);
}

KeyRule&& KeyRule::with_temperature() && {
  takes_temperature = true;
  return std::move(*this);
}

KeyRule&& KeyRule::uniform() && {
  is_uniform = true;
  return std::move(*this);
}

KeyRule&& KeyRule::loading() && {
  is_load = true;
  return std::move(*this);
}

KeyRule&& KeyRule::deciding() && {
  is_deciding = true;
  return std::move(*this);
}

KeyRule&& KeyRule::free_to_change() && {
  is_free_to_change = true;
  return std::move(*this);
}

KeyRule&& KeyRule::implying(std::string yaml) && {
  implied_text = std::move(yaml);
  return std::move(*this);
}

KeyRule&& KeyRule::with_one_of(std::vector<std::string> keys) && {
  key_sets.push_back({.keys = std::move(keys), .exclusive = true, .needed = true});
  return std::move(*this);
}

KeyRule&& KeyRule::with_at_most_one_of(std::vector<std::string> keys) && {
  key_sets.push_back({.keys = std::move(keys), .exclusive = true, .needed = false});
  return std::move(*this);
}

KeyRule&& KeyRule::with_any_of(std::vector<std::string> keys) && {
  key_sets.push_back({.keys = std::move(keys), .exclusive = false, .needed = true});
  return std::move(*this);
}

bool KeyRule::admits(double number) const {
  return (excludes_least ? number > least : number >= least) && (excludes_most ? number < most : number <= most);
}

const KeyRule* KeyRule::member(std::string_view any_case) const {
  const std::string wanted = lower_case(any_case);
  for (const KeyRule& part : parts)
    if (part.key == wanted) return &part;
  return nullptr;
}

const KeyRule* KeyRule::member(std::string_view any_case, const Study& study) const {
  const KeyRule* first = member(any_case);
  for (const KeyRule& part : parts)
    if (first != nullptr && part.key == first->key && part.suits(study)) return &part;
  return first;
}

bool KeyRule::suits(const Study& study) const { return physics.empty() || study.is_among(physics); }

bool KeyRule::is_used(const Study& study) const { return suits(study) && (users.empty() || study.is_among(users)); }

bool KeyRule::matters(const Study& study) const {
  return is_used(study) && (requirers.empty() || study.is_among(requirers)) && (study.has_loads || !is_load);
}

bool KeyRule::is_needed(const Study& study) const {
  return is_used(study) && (is_required || study.is_among(requirers));
}

std::vector<std::string> KeyRule::keys(const Study& study) const {
  std::vector<std::string> names;
  for (const KeyRule& part : parts)
    if (part.suits(study) && std::ranges::find(names, part.key) == names.end()) names.push_back(part.key);
  return names;
}

const KeyRule& KeyRule::resolved(const Value& value) const {
  if (kind == Kind::either) return alternative_for(value, *this);
  if (kind != Kind::expression || value.kind != Value::Kind::map) return *this;
  return is_field_from_run(value) ? field_from_run_schema() : table_schema();
}

std::string KeyRule::bounds_in_words() const {
  if (least == -unbounded) return {};
  if (least == most) return fmt::format("equal to {}", least);
  std::string lower = fmt::format("{} {}", excludes_least ? "above" : "at least", least);
  if (most == unbounded) return lower;
  if (!excludes_least && !excludes_most) return fmt::format("from {} to {}", least, most);
  return fmt::format("{} and {} {}", lower, excludes_most ? "below" : "at most", most);
}

std::string KeyRule::in_words() const {
  switch (kind) {
    case Kind::boolean: return "true or false";
    case Kind::integer: return followed_by("an integer", bounds_in_words());
    case Kind::constant: return followed_by("a number", bounds_in_words());
    case Kind::expression:
      return followed_by(is_uniform ? "a number or expression in t" : "a number or expression", bounds_in_words());
    case Kind::name: return "a name";
    case Kind::choice: return one_of(choices);
    case Kind::field: return "a field";
    case Kind::list: return list_in_words(*this);
    case Kind::either: return either_in_words(*this);
    default: return "a map";
  }
}

}  // namespace lobatto
