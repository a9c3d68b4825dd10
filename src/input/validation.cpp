#include "input/validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "expression/tokens.h"
#include "input/field_from_run.h"
#include "input/parameters.h"
#include "input/record_keys.h"

namespace lobatto {
namespace {

using Kind = KeyRule::Kind;

Value::Kind shape_of(const KeyRule& rule) {
  if (rule.is_map()) return Value::Kind::map;
  return rule.kind == Kind::list ? Value::Kind::list : Value::Kind::scalar;
}

std::string in_words(const Value& value) {
  if (value.kind == Value::Kind::list) return value.children.empty() ? "an empty list" : "a list";
  if (value.kind == Value::Kind::map) return "a map";
  return value.text.empty() ? "empty" : in_quotes(value.text);
}

Error wrong_value(const Value& value, const KeyRule& rule, const Label& label, std::string_view hint = {},
                  std::string_view ending = {}) {
  if (rule.kind == Kind::list && rule.parts.front().is_map() && value.kind == Value::Kind::map)
    hint = "Start each entry with '- '. ";
  if (rule.is_map() && value.text.find(':') != std::string::npos) hint = "Put a space after each key's colon. ";
  return input_error(value.place, fmt::format("{} cannot be {}", label.name, in_words(value)),
                     rule.advice.empty() ? fmt::format("{}Give {}{}.", hint, rule.in_words(), ending) : rule.advice);
}

/// The hint for an unsupported feature, if the value asks for one; otherwise `usual`.
std::string hint_or(const std::string& usual, const Value& value, const KeyRule& rule, const Study& study) {
  const std::string lack = study.schema->hint_for_unsupported_value(rule.key, value);
  return lack.empty() ? usual : lack;
}

void check_shape(const Value& value, const KeyRule& rule, const Label& label, const Study& study) {
  if (value.kind == shape_of(rule) && (value.kind != Value::Kind::scalar || !value.text.empty())) return;
  throw wrong_value(value, rule, label, hint_or({}, value, rule, study),
                    rule.kind == Kind::record ? fmt::format(", with keys among: {}", listed(rule.keys(study))) : "");
}

void complete_boolean(Value& value, const KeyRule& rule, const Label& label) {
  const std::string text = lower_case(value.text);
  const bool is_true = text == "true" || text == "yes" || text == "on";
  if (!is_true && text != "false" && text != "no" && text != "off") throw wrong_value(value, rule, label);
  value.text = is_true ? "true" : "false";
  value.quoted = false;
}

void complete_integer(Value& value, const KeyRule& rule, const Label& label) {
  const std::optional<double> number = parse_number(value.text);
  if (!number || *number != std::round(*number) || !rule.admits(*number))
    throw wrong_value(value, rule, label, value.text.find(',') == std::string::npos ? "" : "Leave out the comma. ");
  value.meaning = Expression(*number, value.place, label.name);
  value.text = std::to_string(value.integer());
  value.quoted = false;
}

void complete_choice(Value& value, const KeyRule& rule, const Label& label, const Study& study) {
  const std::string text = lower_case(value.text);
  if (std::find(rule.choices.begin(), rule.choices.end(), text) == rule.choices.end())
    throw wrong_value(value, rule, label, hint_or(did_you_mean(text, rule.choices), value, rule, study));
  value.text = text;
}

void check_length(const Value& list, const KeyRule& rule, const Label& label) {
  if (rule.admits(static_cast<double>(list.children.size()))) return;
  if (static_cast<double>(list.children.size()) < rule.least) throw wrong_value(list, rule, label);
  throw input_error(list.place, fmt::format("{} has {} entries", label.name, list.children.size()),
                    fmt::format("Give at most {}. A decimal comma would split a number in two.", rule.most));
}

void check_bounds(double number, const Value& value, const KeyRule& rule, const Label& label) {
  if (rule.admits(number)) return;
  throw input_error(
      value.place, fmt::format("{} must be {}, but is {}", label.name, rule.bounds_in_words(), number),
      rule.advice.empty() || rule.is_uniform ? fmt::format("Change {}.", in_quotes(value.text)) : rule.advice);
}

/// A plausible value of a key.
double admitted_number(const KeyRule& rule) { return rule.admits(1) ? 1 : rule.most / 2; }

/// The table at the time within each period.
Expression periodic_table(const Value& table, const std::vector<std::array<double, 2>>& rows, const Label& label) {
  const Value& period = table["period"];
  if (table["of"].text != "t")
    throw input_error(period.place, fmt::format("the table of {} has a period, but is not one of the time", label.name),
                      "Add `of: t`, since only a table of the time can repeat.");
  if (rows.front()[0] < 0 || rows.back()[0] > period.number() * (1 + 1e-12))
    throw input_error(period.place,
                      fmt::format("the table of {} runs from {} to {}, which is not within its period of {}",
                                  label.name, rows.front()[0], rows.back()[0], period.number()),
                      "Give the rows of the first period alone, which starts at t = 0.");
  const Expression phase = Expression::parse("mod(t, period)", {{"period", period.number()}}, table.place, label.name);
  return Expression::table(rows, kernels::variable_temperature, table.place, label.name).with_temperature(phase);
}

/// `table` has been validated. The rule's choices are further variables that it may be of. Such a table means its first
/// value, and the key's physics reads the rest.
Expression table_of(const Value& table, const KeyRule& rule, const Label& label) {
  const Value& of = table["of"];
  const bool is_own_variable = std::ranges::find(rule.choices, of.text) != rule.choices.end();
  if (of.text != "T" && of.text != "t" && !is_own_variable)
    throw input_error(of.place, fmt::format("a table cannot be of {}", in_quotes(of.text)),
                      fmt::format("Give {}T for the temperature, or t for the time.",
                                  rule.choices.empty() ? "" : rule.choices.front() + ", "));
  std::vector<std::array<double, 2>> rows;
  for (const Value& row : table["table"].children) {
    if (!rows.empty() && row.children[0].number() <= rows.back()[0])
      throw input_error(
          row.place,
          fmt::format("in the table of {}, {} follows {}", label.name, row.children[0].number(), rows.back()[0]),
          fmt::format("Sort the rows by rising {}, each value once.", of.text));
    check_bounds(row.children[1].number(), row.children[1], rule, label);
    rows.push_back({row.children[0].number(), row.children[1].number()});
  }
  if (table.find("period") != nullptr) return periodic_table(table, rows, label);
  if (is_own_variable) return Expression(rows.front()[1], table.place, label.name);
  return Expression::table(rows, of.text == "T" ? kernels::variable_temperature : kernels::variable_time, table.place,
                           label.name);
}

/// The names of the physics, or of the analyses, of the studies that pass a test.
template <class Test>
std::vector<std::string> names_among(const Schema& schema, std::string Study::*name, const Test& test) {
  std::vector<std::string> names;
  for (const Study& study : schema.studies)
    if (test(study) && std::find(names.begin(), names.end(), study.*name) == names.end()) names.push_back(study.*name);
  return names;
}

Error no_time(const Value& value, const Label& label, const Study& study) {
  const std::vector<std::string> with_time = names_among(*study.schema, &Study::analysis, [&](const Study& other) {
    return other.physics == study.physics && other.has_time;
  });
  return input_error(value.place,
                     fmt::format("{} depends on the time t, and a {} analysis has none", label.name, study.analysis),
                     with_time.empty() ? "Write the number that you mean in its place."
                                       : fmt::format("Write the time that you mean in its place, or add `analysis: "
                                                     "{}`. The temperature is T, in capitals.",
                                                     with_time.front()));
}

void require_known(const Study& study, const Value& root) {
  const std::vector<std::string> physics =
      names_among(*study.schema, &Study::physics, [&](const Study& other) { return other.analysis == study.analysis; });
  if (std::find(physics.begin(), physics.end(), study.physics) != physics.end()) return;
  const std::vector<std::string> coupled =
      names_among(*study.schema, &Study::physics, [](const Study& other) { return !other.parts.empty(); });
  if (study.physics.starts_with('[') && std::ranges::find(coupled, study.physics) == coupled.end())
    throw input_error(root["physics"].place, fmt::format("{} cannot be solved together", study.physics),
                      fmt::format("Give {}, or solve them in turn with `stages`.", one_of(coupled)));
  throw input_error(root["analysis"].place, fmt::format("there is no {} analysis of {}", study.analysis, study.physics),
                    fmt::format("It goes with `physics:` {}.", one_of(physics)));
}

/// Refuses a case that has the settings of one analysis but states none. The default analysis would ignore those
/// settings, and solve another problem.
void require_stated_analysis(const Value& root, const Study& study) {
  if (root.find("analysis") != nullptr) return;
  const auto is_analysis = [&](const std::string& name) {
    return std::ranges::count(study.schema->studies, name, &Study::analysis) > 0;
  };
  const auto is_for_others = [&](const KeyRule& part) {
    return part.suits(study) && !part.is_used(study) && std::ranges::all_of(part.users, is_analysis);
  };
  for (const KeyRule& part : study.schema->keys.parts)
    if (const Value* settings = root.find(part.key); settings && is_for_others(part))
      throw input_error(settings->place, fmt::format("the case has `{}`, but does not state its analysis", part.key),
                        fmt::format("Add `analysis: {}` to use it, or `analysis: {}` to leave it aside.",
                                    part.users.front(), study.analysis));
}

class Validator {
 public:
  Validator(const Schema& schema, const GivenFields& given) : study_(schema.studies.front()) {
    study_.given_fields = given;
  }

  const Parameters& parameters() const { return parameters_; }

  void complete(Value& value, const KeyRule& rule, const Label& label) {
    if (rule.kind == Kind::either) return complete(value, rule.resolved(value), label);
    check_shape(value, rule.resolved(value), label, study_);
    switch (rule.kind) {
      case Kind::boolean: return complete_boolean(value, rule, label);
      case Kind::integer: return complete_integer(value, rule, label);
      case Kind::constant:
      case Kind::expression: return complete_expression(value, rule, label);
      case Kind::choice: return complete_choice(value, rule, label, study_);
      case Kind::field: return complete_choice(value, KeyRule(Kind::choice).among(study_.fields), label, study_);
      case Kind::list: return complete_list(value, rule, label);
      case Kind::record: return complete_record(value, rule, label);
      case Kind::parameters: define_parameters(value, rule, label); [[fallthrough]];
      case Kind::named: return complete_named(value, rule, label);
      default: return;
    }
  }

 private:
  /// Entries that name the same field share it. One that has no effect needs no folder.
  Expression field_from_run(Value& value, const KeyRule& rule, const Label& label) {
    complete_record(value, field_from_run_schema(), label);
    std::string& field = value.find("field")->text;
    field = field == "T" ? "temperature" : lower_case(field);
    if (!matters_) return Expression(admitted_number(rule), value.place, label.name);
    const std::string name = fmt::format("{} from {}", field, value["from"].text);
    const auto slot = fields_from_runs_.try_emplace(name, std::make_shared<GivenField>(GivenField{name})).first;
    return Expression::of_field(slot->second, value.place, label.name);
  }

  void complete_expression(Value& value, const KeyRule& rule, const Label& label) {
    Expression expression;
    if (is_field_from_run(value)) {
      expression = field_from_run(value, rule, label);
    } else if (value.kind == Value::Kind::map) {
      complete_record(value, table_schema(), label);
      expression = table_of(value, rule, label);
    } else {
      expression = parse_scalar(value, parameters_, label.name, study_.given_fields);
    }
    if (expression.depends_on(kernels::variable_time) && !study_.has_time && rule.kind != Kind::constant) {
      if (matters_) throw no_time(value, label, study_);
      Parameters at_rest = parameters_;
      at_rest["t"] = 0;
      expression = value.kind == Value::Kind::map ? Expression(expression({}), value.place, label.name)
                                                  : parse_scalar(value, at_rest, label.name, study_.given_fields);
    }
    const bool has_own_temperature =
        (rule.takes_temperature && study_.has_temperature) || (follows_ && !rule.is_uniform);
    if (const auto given = study_.given_temperature(); given && !has_own_temperature)
      expression = expression.with_temperature(Expression::of_field(given, value.place, label.name));
    expression.set_stand_in(admitted_number(rule));
    if (rule.kind == Kind::constant) require_constant(expression, rule.advice);
    if (rule.is_uniform && expression.varies_in_space())
      throw input_error(value.place, fmt::format("{} is one number, so it cannot vary in space", label.name),
                        rule.advice.empty() ? "Use only numbers, parameters and t in it." : rule.advice);
    if (expression.depends_on(kernels::variable_temperature) && !has_own_temperature)
      throw input_error(value.place, fmt::format("{} cannot depend on the temperature T", label.name),
                        "T is for the materials and loads of an analysis that solves for it. The time is t; a table of "
                        "it needs `of: t`.");
    if (expression.is_constant()) check_bounds(expression({}), value, rule, label);
    value.meaning = std::move(expression);
  }

  void complete_list(Value& list, const KeyRule& rule, const Label& label) {
    check_length(list, rule, label);
    const KeyRule& entry_rule = rule.parts.front();
    for (Value& entry : list.children) complete(entry, entry_rule, entry_rule.is_map() ? label.entry() : label);
  }

  void define_parameters(const Value& map, const KeyRule& rule, const Label& label) {
    for (const Value& parameter : map.children)
      check_shape(parameter, rule.parts.front(), label.member(parameter.key), study_);
    parameters_ = evaluate_parameters(map);
  }

  void complete_named(Value& map, const KeyRule& rule, const Label& label) {
    for (Value& member : map.children) {
      if (member.key.empty() || std::any_of(member.key.begin(), member.key.end(), is_control))
        throw input_error(member.place, fmt::format("a name in {} is empty or is not one line", label.name),
                          "Give it a plain name.");
      complete(member, rule.parts.front(), label.member(member.key));
    }
  }

  void decide_study(Value& root, const KeyRule& rule, const Label& label) {
    for (const KeyRule& part : rule.parts)
      if (Value* member = root.find(part.key); member != nullptr && part.is_deciding)
        complete(*member, part, label.member(part.key));
    GivenFields given = std::move(study_.given_fields);
    study_ = study_.schema->study_of(root);
    study_.given_fields = std::move(given);
    require_stated_analysis(root, study_);
    require_known(study_, root);
  }

  void complete_record(Value& record, const KeyRule& rule, const Label& label) {
    normalise_keys(record, rule);
    if (root_ == nullptr) root_ = &record;
    if (&rule == &study_.schema->keys) decide_study(record, rule, label);
    check_keys(record, rule, label, study_);

    Value completed;
    for (const KeyRule& part : rule.parts) {
      if (!part.suits(study_) || completed.find(part.key) != nullptr) continue;  // coupled physics may share a key
      if (Value* given = record.find(part.key))
        completed.children.push_back(*given);
      else if (takes_default(record, rule, part, study_))
        completed.children.push_back(default_of(part, completed, record.place));
      else
        continue;
      if (record.find(part.key) == nullptr && completed.children.back().kind == Value::Kind::nothing) {
        completed.children.pop_back();  // a derived default is empty where the key has none
        continue;
      }
      const bool mattered =
          std::exchange(matters_, matters_ && (part.matters(study_) || is_activated(part.key, rule, record)));
      const bool followed = std::exchange(follows_, follows_ || is_of_follower(part));
      complete(completed.children.back(), part, label.member(part.key));
      follows_ = followed;
      matters_ = mattered;
    }
    record.children = std::move(completed.children);
  }

  /// Coupled physics may each have a rule for the key.
  bool is_activated(const std::string& key, const KeyRule& rule, const Value& record) const {
    const auto is_given = [&](const std::string& other) {
      return record.find(other) != nullptr || root_->find(other) != nullptr;
    };
    return std::ranges::any_of(rule.parts, [&](const KeyRule& part) {
      return part.key == key && part.suits(study_) && std::ranges::any_of(part.activators, is_given);
    });
  }

  bool is_of_follower(const KeyRule& rule) const {
    return !study_.parts.empty() && !rule.physics.empty() &&
           std::ranges::find(rule.physics, study_.parts.front()) == rule.physics.end();
  }

  static void put_at(Value& value, const Place& place) {
    value.place = place;
    for (Value& child : value.children) put_at(child, place);
  }

  Value default_of(const KeyRule& rule, const Value& earlier_members, const Place& place) const {
    Value value = parse_document(
        rule.derive_default != nullptr ? rule.derive_default(earlier_members, study_) : rule.default_text, {});
    value.key = rule.key;
    put_at(value, place);
    return value;
  }

  std::map<std::string, std::shared_ptr<GivenField>> fields_from_runs_;
  Study study_;
  const Value* root_ = nullptr;
  Parameters parameters_;
  bool matters_ = true;   ///< whether the value being validated can change the result
  bool follows_ = false;  ///< whether it is for a part of a coupled physics that is given the temperature
};

}  // namespace

Parameters validate(Value& document, const Schema& schema, const GivenFields& given) {
  Validator validator(schema, given);
  validator.complete(document, schema.keys, Label::whole_case());
  return validator.parameters();
}

}  // namespace lobatto
