#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/rule.h"

namespace lobatto {

struct Schema;

/// What a case solves: a physics and an analysis. It decides the keys that the case may and must have.
struct Study {
  std::string physics;
  std::string analysis;
  std::vector<std::string> fields{};
  std::vector<std::string> default_fields{};
  bool has_time = false;             ///< expressions may use t
  bool has_temperature = false;      ///< expressions whose rule is with_temperature() may use T
  bool has_loads = true;             ///< if not, every load and fixed value counts as 0
  std::vector<std::string> parts{};  ///< of a coupled physics. The first solves for T, and all may use it
  GivenFields given_fields{};        ///< those that its expressions may name; set only while a case is validated
  const Schema* schema = nullptr;    ///< the schema that the study is part of

  /// The given field `temperature`, which T stands for where it is not solved for; null if there is none.
  std::shared_ptr<GivenField> given_temperature() const;

  bool is_among(const std::vector<std::string>& names) const;
};

/// The name of the physics that a list of physics stands for, whatever its order.
std::string coupled_name(std::vector<std::string> parts);

/// A feature that engineers ask for and lobatto lacks. Without an entry, its key would be reported as a typing mistake.
struct UnsupportedFeature {
  std::string_view where;  ///< the paths or keys where it may appear, separated by spaces; "*" is anywhere
  std::string_view words;  ///< the keys or values that ask for it, separated by spaces
  std::string_view feature;
  std::string_view instead{};
};

/// All the rules of a case file.
struct Schema {
  /// The first study is the default.
  Schema(KeyRule all_keys, std::vector<Study> all_studies, std::span<const UnsupportedFeature> refused_keys,
         std::span<const UnsupportedFeature> refused_values);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  /// The study that a document names, which need not be validated yet. If there is no such study, it has no fields.
  Study study_of(const Value& document) const;

  /// Sentences to start a remedy with, if the key asks for an unsupported feature; otherwise empty. `path` is that of
  /// the record, such as "mesh.box". It is empty at the top level, and "table" for a map in place of an expression.
  std::string hint_for_unsupported_key(std::string_view path, std::string_view key) const;
  /// The same for a value that `key` does not take. The key is empty for a field's name.
  std::string hint_for_unsupported_value(std::string_view key, const Value& value) const;

  KeyRule keys;
  std::vector<Study> studies;
  std::span<const UnsupportedFeature> unsupported_keys, unsupported_values;
};

/// The rule for a map that stands in place of an expression.
const KeyRule& table_schema();

/// The JSON Schema of a case file.
std::string json_schema(const Schema& schema);

/// The reference page on case files, in Markdown.
std::string reference_page(const Schema& schema);

}  // namespace lobatto
