#include "problem/case/validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/suggest.h"
#include "problem/case/expression_tokens.h"
#include "problem/case/parameters.h"
#include "problem/case/record_keys.h"
#include "problem/case/text.h"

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

Error wrong_value(const Value& value, const KeyRule& rule, const Label& label, std::string_view hint = {}) {
  if (rule.kind == Kind::list && rule.parts.front().is_map() && value.kind == Value::Kind::map)
    hint = "Start each entry with '- '. ";
  if (rule.is_map() && value.text.find(':') != std::string::npos) hint = "Put a space after each key's colon. ";
  const std::string keys = rule.kind == Kind::record ? fmt::format(", with keys among: {}", listed(rule.keys())) : "";
  return input_error(value.place, fmt::format("{} cannot be {}", label.name, in_words(value)),
                     rule.advice.empty() ? fmt::format("{}Give {}{}.", hint, rule.in_words(), keys) : rule.advice);
}

/// The alternative that nests lists as deeply as the value does, or else the last.
const KeyRule& alternative_for(const Value& value, const KeyRule& either) {
  std::size_t depth = 0;
  for (const Value* inner = &value; inner != nullptr && inner->kind == Value::Kind::list; ++depth)
    inner = inner->children.empty() ? nullptr : &inner->children.front();
  return either.parts[std::min(depth, either.parts.size() - 1)];
}

void check_shape(const Value& value, const KeyRule& rule, const Label& label) {
  if (rule.kind == Kind::expression && std::any_of(value.children.begin(), value.children.end(),
                                                   [](const Value& each) { return lower_case(each.key) == "table"; }))
    throw input_error(value.place, fmt::format("{} is a table, and tables are not supported yet", label.name),
                      "Give a number, or an expression in x, y and z.");
  if (value.kind != shape_of(rule) || (value.kind == Value::Kind::scalar && value.text.empty()))
    throw wrong_value(value, rule, label);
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

void complete_choice(Value& value, const KeyRule& rule, const Label& label) {
  const std::string text = lower_case(value.text);
  if (std::find(rule.choices.begin(), rule.choices.end(), text) == rule.choices.end())
    throw wrong_value(value, rule, label, did_you_mean(text, rule.choices));
  value.text = text;
}

void check_length(const Value& list, const KeyRule& rule, const Label& label) {
  if (rule.admits(static_cast<double>(list.children.size()))) return;
  if (list.children.empty()) throw wrong_value(list, rule, label);
  throw input_error(list.place, fmt::format("{} has {} entries", label.name, list.children.size()),
                    fmt::format("Give at most {}. A decimal comma would split a number in two.", rule.most));
}

class Validator {
 public:
  const Parameters& parameters() const { return parameters_; }

  void complete(Value& value, const KeyRule& rule, const Label& label) {
    if (rule.kind == Kind::either) return complete(value, alternative_for(value, rule), label);
    check_shape(value, rule, label);
    switch (rule.kind) {
      case Kind::boolean: return complete_boolean(value, rule, label);
      case Kind::integer: return complete_integer(value, rule, label);
      case Kind::constant:
      case Kind::expression: return complete_expression(value, rule, label);
      case Kind::choice: return complete_choice(value, rule, label);
      case Kind::list: return complete_list(value, rule, label);
      case Kind::record: return complete_record(value, rule, label);
      case Kind::parameters: define_parameters(value, rule, label); [[fallthrough]];
      case Kind::named: return complete_named(value, rule, label);
      default: return;
    }
  }

 private:
  void complete_expression(Value& value, const KeyRule& rule, const Label& label) const {
    Expression expression = parse_scalar(value, names_, label.name);
    if (rule.kind == Kind::constant) require_constant(expression, rule.advice);
    if (expression.depends_on(kernels::variable_temperature))
      throw input_error(value.place,
                        fmt::format("{} depends on the temperature T, which is not supported yet", label.name),
                        "Give a number, or an expression in x, y and z.");
    if (expression.is_constant() && !rule.admits(expression({})))
      throw input_error(value.place,
                        fmt::format("{} must be {}, but is {}", label.name, rule.bounds_in_words(), expression({})),
                        fmt::format("Change {}.", in_quotes(value.text)));
    value.meaning = std::move(expression);
  }

  void complete_list(Value& list, const KeyRule& rule, const Label& label) {
    check_length(list, rule, label);
    const KeyRule& entry_rule = rule.parts.front();
    for (Value& entry : list.children) complete(entry, entry_rule, entry_rule.is_map() ? label.entry() : label);
  }

  void define_parameters(const Value& map, const KeyRule& rule, const Label& label) {
    for (const Value& parameter : map.children) check_shape(parameter, rule.parts.front(), label.member(parameter.key));
    names_ = parameters_ = evaluate_parameters(map);
    names_["t"] = 0;  // in a steady analysis
  }

  void complete_named(Value& map, const KeyRule& rule, const Label& label) {
    for (Value& member : map.children) {
      if (member.key.empty() || std::any_of(member.key.begin(), member.key.end(), is_control))
        throw input_error(member.place, fmt::format("a name in {} is empty or is not one line", label.name),
                          "Give it a plain name.");
      complete(member, rule.parts.front(), label.member(member.key));
    }
  }

  void complete_record(Value& record, const KeyRule& rule, const Label& label) {
    normalise_keys(record, rule);
    for (const KeyRule& part : rule.parts)
      if (Value* member = record.find(part.key); member != nullptr && part.is_deciding)
        complete(*member, part, label.member(part.key));
    check_keys(record, rule, label);

    Value completed;
    for (const KeyRule& part : rule.parts) {
      if (Value* given = record.find(part.key))
        completed.children.push_back(*given);
      else if (takes_default(record, rule, part))
        completed.children.push_back(default_of(part, completed, record.place));
      else
        continue;
      complete(completed.children.back(), part, label.member(part.key));
    }
    record.children = std::move(completed.children);
  }

  static void put_at(Value& value, const Place& place) {
    value.place = place;
    for (Value& child : value.children) put_at(child, place);
  }

  static Value default_of(const KeyRule& rule, const Value& earlier_members, const Place& place) {
    Value value =
        parse_document(rule.derive_default != nullptr ? rule.derive_default(earlier_members) : rule.default_text, {});
    value.key = rule.key;
    put_at(value, place);
    return value;
  }

  Parameters parameters_;
  Parameters names_;  ///< all that expressions may use as numbers
};

}  // namespace

Parameters validate(Value& document, const KeyRule& schema) {
  Validator validator;
  validator.complete(document, schema, Label::whole_case());
  return validator.parameters();
}

}  // namespace lobatto
