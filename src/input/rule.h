#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "input/document.h"

namespace lobatto {

struct Study;

/// The rule for one value of a case. Validation, defaults, the JSON Schema and the reference page all come from one
/// tree of these rules.
struct KeyRule {
  enum class Kind {
    boolean,
    integer,
    constant,    ///< a number, or an expression in the parameters
    expression,  ///< may vary in space and time too, or be a table
    name,        ///< any text, kept as it is
    choice,
    field,       ///< a choice among the study's fields
    list,        ///< of parts[0]
    either,      ///< the part that has the value's shape
    record,      ///< a map whose keys are those of the parts
    named,       ///< a map from the user's names to parts[0]
    parameters,  ///< like `named`, and later expressions may use the names
  };

  /// Keys of a record of which at most one may be given (`exclusive`), at least one must be (`needed`), or both.
  struct KeySet {
    std::vector<std::string> keys;
    bool exclusive;
    bool needed;

    bool operator==(const KeySet&) const = default;
  };

  /// Computes a default, as YAML, from the record's earlier keys.
  using Derivation = std::string (*)(const Value& record, const Study& study);

  explicit KeyRule(Kind kind_of_value, std::vector<KeyRule> its_parts = {});

  KeyRule&& as(std::string its_key, std::string its_description) &&;
  KeyRule&& required() &&;
  KeyRule&& by_default(std::string yaml) &&;
  KeyRule&& by_default(std::string in_words, Derivation derivation) &&;
  /// Bounds on a number, or on a list's length. Validation checks an expression against them only if it is constant.
  KeyRule&& at_least(double bound) &&;
  KeyRule&& above(double bound) &&;
  KeyRule&& at_most(double bound) &&;
  KeyRule&& below(double bound) &&;
  KeyRule&& among(std::vector<std::string> its_choices) &&;
  /// What to tell a user whose value breaks the rule.
  KeyRule&& advising(std::string its_advice) &&;
  /// The key belongs only in a record that has one of these.
  KeyRule&& only_with(std::vector<std::string> keys) &&;
  /// Only these physics or analyses use the key. In any other it gets a notice and not an error, so that `--set` can
  /// switch between them.
  KeyRule&& used_by(std::vector<std::string> names) &&;
  KeyRule&& required_by(std::vector<std::string> names) &&;
  /// A key that is required_by() some analyses has no effect in the others, unless its record or the top level has one
  /// of these keys.
  KeyRule&& also_used_with(std::vector<std::string> keys) &&;
  /// The expression may use T, where the temperature is solved for.
  KeyRule&& with_temperature() &&;
  /// The expression may vary in time alone.
  KeyRule&& uniform() &&;
  /// The key is a load or a given value, which a modal analysis takes as 0.
  KeyRule&& loading() &&;
  /// The key decides what other keys mean, so it is validated before unknown keys are looked for.
  KeyRule&& deciding() &&;
  /// A restart may give the key another value. Every other key must match the checkpoint.
  KeyRule&& free_to_change() &&;
  /// The YAML value that a comparison with a stored case assumes if the key is absent. Unlike a default, it is not put
  /// into the case.
  KeyRule&& implying(std::string yaml) &&;
  KeyRule&& with_one_of(std::vector<std::string> keys) &&;
  KeyRule&& with_at_most_one_of(std::vector<std::string> keys) &&;
  KeyRule&& with_any_of(std::vector<std::string> keys) &&;

  bool is_map() const { return kind >= Kind::record; }
  bool has_default() const { return !default_text.empty(); }
  bool has_fixed_default() const { return has_default() && derive_default == nullptr; }
  /// Whether `key:` with nothing after it, as when its entries are commented out, stands for the default.
  bool may_be_blank() const { return has_fixed_default() && (is_map() || kind == Kind::list); }
  bool admits(double number) const;
  /// The part of a record for a key in any letter case; null if there is none.
  const KeyRule* member(std::string_view any_case) const;
  /// Several physics may each have their own rule for a key. Returns the study's rule if it has one, else the first.
  const KeyRule* member(std::string_view any_case, const Study& study) const;
  std::vector<std::string> keys(const Study& study) const;
  /// Whether the study's physics has the key. Giving another physics' key is an error.
  bool suits(const Study& study) const;
  bool is_used(const Study& study) const;
  /// Whether the key's value can change the study's result.
  bool matters(const Study& study) const;
  bool is_needed(const Study& study) const;

  /// The rule that applies to this value: an alternative of an `either`, the rule for tables, or this rule itself.
  const KeyRule& resolved(const Value& value) const;

  /// Such as "above 0" or "from 1 to 12"; empty if there are no bounds.
  std::string bounds_in_words() const;
  /// "an integer from 1 to 12" or the like.
  std::string in_words() const;

  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  Kind kind;
  std::vector<KeyRule> parts;
  std::string key;
  std::string description;
  std::string default_text;
  Derivation derive_default = nullptr;
  bool is_required = false;
  bool is_deciding = false;
  bool takes_temperature = false;
  bool is_uniform = false;
  bool is_load = false;
  bool is_free_to_change = false;
  std::string implied_text;
  double least = -unbounded;
  double most = unbounded;
  bool excludes_least = false;
  bool excludes_most = false;
  std::string advice;
  std::vector<std::string> choices;
  std::vector<std::string> companions;
  std::vector<std::string> physics;  ///< the physics that have the key; empty if all do
  std::vector<std::string> users;
  std::vector<std::string> requirers;
  std::vector<std::string> activators;  ///< see also_used_with()
  std::vector<KeySet> key_sets;
};

}  // namespace lobatto
