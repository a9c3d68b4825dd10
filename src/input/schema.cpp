#include "input/schema.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "input/rule_words.h"
#include "input/unloading.h"

namespace lobatto {
namespace {

bool has_word(std::string_view words, std::string_view word) {
  const std::vector<std::string> list = split(words, ' ');
  return std::find(list.begin(), list.end(), word) != list.end();
}

std::string hint_among(std::span<const UnsupportedFeature> features, std::string_view where, std::string_view word) {
  for (const UnsupportedFeature& entry : features)
    if ((entry.where == "*" || has_word(entry.where, where)) && has_word(entry.words, lower_case(word)))
      return fmt::format("lobatto does not support {}. {}{}", entry.feature, entry.instead,
                         entry.instead.empty() ? "" : " ");
  return {};
}

std::string physics_named(const Value& value) {
  if (value.kind != Value::Kind::list) return lower_case(value.text);
  std::vector<std::string> names;
  names.reserve(value.children.size());
  for (const Value& entry : value.children) names.push_back(lower_case(entry.text));
  return coupled_name(std::move(names));
}

}  // namespace

std::string coupled_name(std::vector<std::string> parts) {
  std::ranges::sort(parts);
  return parts.size() == 1 ? parts.front() : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::shared_ptr<GivenField> Study::given_temperature() const {
  const auto found = std::ranges::find_if(given_fields, [](const auto& field) { return field->name == "temperature"; });
  return found == given_fields.end() ? nullptr : *found;
}

bool Study::is_among(const std::vector<std::string>& names) const {
  return std::any_of(names.begin(), names.end(), [&](const auto& name) {
    return name == physics || name == analysis || std::ranges::find(parts, name) != parts.end();
  });
}

Schema::Schema(KeyRule all_keys, std::vector<Study> all_studies, std::span<const UnsupportedFeature> refused_keys,
               std::span<const UnsupportedFeature> refused_values)
    : keys(std::move(all_keys)),
      studies(std::move(all_studies)),
      unsupported_keys(refused_keys),
      unsupported_values(refused_values) {
  for (Study& study : studies) study.schema = this;
}

Study Schema::study_of(const Value& document) const {
  Study named{.physics = studies.front().physics, .analysis = studies.front().analysis, .schema = this};
  for (const Value& member : document.children) {
    if (lower_case(member.key) == "physics") named.physics = physics_named(member);
    if (lower_case(member.key) == "analysis") named.analysis = lower_case(member.text);
  }
  for (const Study& study : studies) {
    if (study.physics != named.physics || study.analysis != named.analysis) continue;
    Study found = study;
    found.has_loads = found.has_loads || asks_for_prestress(document);
    return found;
  }
  return named;
}

std::string Schema::hint_for_unsupported_key(std::string_view path, std::string_view key) const {
  return hint_among(unsupported_keys, path, key);
}

std::string Schema::hint_for_unsupported_value(std::string_view key, const Value& value) const {
  return hint_among(unsupported_values, key, value.kind == Value::Kind::list ? "[list]" : value.text);
}

const KeyRule& table_schema() {
  using namespace schema;
  static const KeyRule rule = record({
      list(list(constant()).at_least(2).at_most(2))
          .at_least(1)
          .as("table", "Rows of the variable, rising, and the value.")
          .required(),
      KeyRule(Kind::name).as("of", "The variable: T or t; or, for `yield`, plastic_strain.").by_default("T"),
      constant().above(0).as("period", "A table of t repeats after this time. Its rows lie from 0 to the period."),
  });
  return rule;
}

}  // namespace lobatto
