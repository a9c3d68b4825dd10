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

std::string list_in_words(const Rule& list) {
  const std::string count = list.most != Rule::unbounded ? fmt::format("{} to {} ", list.least, list.most) : "";
  const Rule& entry = list.parts.front();
  if (entry.kind == Rule::Kind::list) return fmt::format("a list of {}rows", count);
  if (entry.kind == Rule::Kind::record) return fmt::format("a list of {}maps", count);
  return fmt::format("a list of {}entries, each {}", count, entry.in_words());
}

std::string either_in_words(const Rule& either) {
  std::string words = either.parts.front().in_words();
  for (std::size_t i = 1; i < either.parts.size(); ++i)
    words.append(i == 1 ? "; or a list of those" : "; or a list of such lists");
  return words;
}

}  // namespace

Rule::Rule(Kind kind_of_value, std::vector<Rule> its_parts) : kind(kind_of_value), parts(std::move(its_parts)) {}

Rule&& Rule::as(std::string its_key, std::string its_description) && {
  key = std::move(its_key);
  description = std::move(its_description);
  return std::move(*this);
}

Rule&& Rule::required() && {
  is_required = true;
  return std::move(*this);
}

Rule&& Rule::by_default(std::string yaml) && { return std::move(*this).by_default(std::move(yaml), nullptr); }

Rule&& Rule::by_default(std::string in_words, Derivation derivation) && {
  default_text = std::move(in_words);
  derive_default = derivation;
  return std::move(*this);
}

Rule&& Rule::at_least(double bound) && {
  least = bound;
  return std::move(*this);
}

Rule&& Rule::above(double bound) && {
  excludes_least = true;
  return std::move(*this).at_least(bound);
}

Rule&& Rule::at_most(double bound) && {
  most = bound;
  return std::move(*this);
}

Rule&& Rule::below(double bound) && {
  excludes_most = true;
  return std::move(*this).at_most(bound);
}

Rule&& Rule::among(std::vector<std::string> its_choices) && {
  choices = std::move(its_choices);
  return std::move(*this);
}

Rule&& Rule::advising(std::string its_advice) && {
  advice = std::move(its_advice);
  return std::move(*this);
}

Rule&& Rule::only_with(std::vector<std::string> keys) && {
  companions = std::move(keys);
  return std::move(*this);
}

Rule&& Rule::deciding() && {
  is_deciding = true;
  return std::move(*this);
}

Rule&& Rule::with_one_of(std::vector<std::string> keys) && {
  key_sets.push_back({.keys = std::move(keys), .exclusive = true, .needed = true});
  return std::move(*this);
}

Rule&& Rule::with_at_most_one_of(std::vector<std::string> keys) && {
  key_sets.push_back({.keys = std::move(keys), .exclusive = true, .needed = false});
  return std::move(*this);
}

Rule&& Rule::with_any_of(std::vector<std::string> keys) && {
  key_sets.push_back({.keys = std::move(keys), .exclusive = false, .needed = true});
  return std::move(*this);
}

bool Rule::admits(double number) const {
  return (excludes_least ? number > least : number >= least) && (excludes_most ? number < most : number <= most);
}

const Rule* Rule::member(std::string_view any_case) const {
  const std::string wanted = lower_case(any_case);
  for (const Rule& part : parts)
    if (part.key == wanted) return &part;
  return nullptr;
}

std::vector<std::string> Rule::keys() const {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const Rule& part : parts) names.push_back(part.key);
  return names;
}

std::string Rule::bounds_in_words() const {
  if (least == -unbounded) return {};
  if (least == most) return fmt::format("equal to {}", least);
  std::string lower = fmt::format("{} {}", excludes_least ? "above" : "at least", least);
  if (most == unbounded) return lower;
  if (!excludes_least && !excludes_most) return fmt::format("from {} to {}", least, most);
  return fmt::format("{} and {} {}", lower, excludes_most ? "below" : "at most", most);
}

std::string Rule::in_words() const {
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
