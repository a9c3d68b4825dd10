#include "problem/case/rule.h"

#include <fmt/core.h>

#include <utility>

#include "base/suggest.h"
#include "problem/case/text.h"

namespace lobatto {
namespace {

std::string followed_by(std::string_view words, const std::string& more) {
  return fmt::format("{}{}{}", words, more.empty() ? "" : " ", more);
}

std::string list_in_words(const KeyRule& list) {
  const std::string count = list.most != KeyRule::unbounded ? fmt::format("{} to {} ", list.least, list.most) : "";
  const KeyRule& entry = list.parts.front();
  if (entry.kind == KeyRule::Kind::list) return fmt::format("a list of {}rows", count);
  if (entry.kind == KeyRule::Kind::record) return fmt::format("a list of {}maps", count);
  return fmt::format("a list of {}entries, each {}", count, entry.in_words());
}

std::string either_in_words(const KeyRule& either) {
  std::string words = either.parts.front().in_words();
  for (std::size_t i = 1; i < either.parts.size(); ++i)
    words.append(i == 1 ? "; or a list of those" : "; or a list of such lists");
  return words;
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

KeyRule&& KeyRule::deciding() && {
  is_deciding = true;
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

std::vector<std::string> KeyRule::keys() const {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const KeyRule& part : parts) names.push_back(part.key);
  return names;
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
    case Kind::expression: return followed_by("a number or expression", bounds_in_words());
    case Kind::name: return "a name";
    case Kind::choice: return one_of(choices);
    case Kind::list: return list_in_words(*this);
    case Kind::either: return either_in_words(*this);
    default: return "a map";
  }
}

}  // namespace lobatto
