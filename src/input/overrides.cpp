#include "input/overrides.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "input/record_keys.h"
#include "input/stage_defaults.h"

namespace lobatto {
namespace {

using Kind = KeyRule::Kind;

/// A value of the document, and what the schema says of it.
struct Position {
  Value* value;
  const KeyRule* rule;
  Label label;
};

Value& appended(Value& container, const std::string& key, const Place& place) {
  Value& child = container.children.emplace_back();
  child.key = key;
  child.place = place;
  return child;
}

Position entry_of(const Position& list, const std::string& step, const Place& place) {
  std::vector<Value>& entries = list.value->children;
  std::size_t index = 0;
  const auto [end, fault] = std::from_chars(step.data(), step.data() + step.size(), index);
  if (fault != std::errc() || end != step.data() + step.size() || index > entries.size())
    throw input_error(place, fmt::format("the list {} has no entry {}", list.label.name, in_quotes(step)),
                      fmt::format("Entries count from 0. The list has {0}, so {0} adds one.", entries.size()));
  const KeyRule& rule = list.rule->parts.front();
  return {index < entries.size() ? &entries[index] : &appended(*list.value, "", place), &rule,
          rule.is_map() ? list.label.entry() : list.label};
}

/// The index of the stage that a step names, if it is not an index already.
std::string index_of_stage(const Value& stages, const std::string& step, const Place& place) {
  if (std::all_of(step.begin(), step.end(), is_digit)) return step;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < stages.children.size(); ++index)
    for (const Value& member : stages.children[index].children) {
      if (lower_case(member.key) != "name") continue;
      if (member.text == step) return std::to_string(index);
      names.push_back(member.text);
    }
  throw input_error(place, fmt::format("the case has no stage {}", in_quotes(step)),
                    fmt::format("{}Give a stage's name, or its index from 0. The names are: {}.",
                                did_you_mean(step, names), listed(names)));
}

/// Makes `stage` stand for a whole case, and returns its study. If only a part of its `key` is to change, the stage
/// first takes that key from the top level, so that the other parts stay as they were.
Study enter_stage(Value& root, Position& stage, const std::string& key, bool changes_part, const Schema& schema) {
  for (Value& each : root.find("stages")->children)
    if (each.kind == Value::Kind::map) normalise_keys(each, schema.keys);
  if (stage.value->kind == Value::Kind::nothing) stage.value->kind = Value::Kind::map;
  stage = {stage.value, &schema.keys, {"the stage", ""}};
  Study study = study_of_stage(root, *stage.value, schema);
  const Value* shared = root.find(key);
  if (changes_part && shared != nullptr && stage.value->find(key) == nullptr && !is_only_for_top_level(key))
    if (std::optional<Value> own = default_for_stage(root, *shared, study))
      stage.value->children.push_back(std::move(*own));
  return study;
}

Position member_of(const Position& map, const std::string& step, const Place& place, const Study& study) {
  const bool is_record = map.rule->kind == Kind::record;
  const KeyRule* rule = is_record ? map.rule->member(step, study) : &map.rule->parts.front();
  if (rule == nullptr) throw unknown_key(place, step, *map.rule, map.label, study);
  if (is_record) normalise_keys(*map.value, *map.rule);
  const std::string& key = is_record ? rule->key : step;
  Value* member = map.value->find(key);
  return {member != nullptr ? member : &appended(*map.value, key, place), rule, map.label.member(key)};
}

/// Makes a missing list or map, so that a change to one entry of a default keeps the others.
void create(const Position& at, const std::string& step, const Place& place, const Study& study) {
  const KeyRule& rule = *at.rule;
  if (rule.has_fixed_default() || (rule.has_default() && rule.kind == Kind::either)) {
    const Value preset =
        parse_document(rule.has_fixed_default() ? rule.default_text : rule.derive_default({}, study), place);
    at.value->kind = preset.kind;
    at.value->children = preset.children;
  } else {
    const bool names_a_key = rule.kind == Kind::either && rule.parts.back().member(step) != nullptr;
    at.value->kind = rule.is_map() || names_a_key ? Value::Kind::map : Value::Kind::list;
  }
}

Position step_into(Position at, const std::string& step, const Place& place, const Study& study) {
  if (at.value->kind == Value::Kind::nothing) create(at, step, place, study);
  at.rule = &at.rule->resolved(*at.value).resolved(*at.value);
  if (at.rule->kind == Kind::list && at.value->kind == Value::Kind::list) return entry_of(at, step, place);
  if (at.rule->is_map() && at.value->kind == Value::Kind::map) return member_of(at, step, place, study);
  throw input_error(place, fmt::format("{} has no part {}", at.label.name, in_quotes(step)), "Set it as a whole.");
}

}  // namespace

void apply_override(Value& document, const Schema& schema, const std::string& assignment) {
  const Place place{fmt::format("--set {}", assignment)};
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string> steps = split(std::string_view(assignment).substr(0, equals), '.');
  if (equals == std::string::npos || std::find(steps.begin(), steps.end(), "") != steps.end() ||
      assignment.find_first_not_of(' ', equals + 1) == std::string::npos)
    throw input_error(place, "--set needs a key and a value", "Write, for one, --set solver.rtol=1e-10.");
  replace_value(document, schema, assignment.substr(0, equals), parse_document(assignment.substr(equals + 1), place),
                place);
}

void replace_value(Value& document, const Schema& schema, std::string_view path, Value replacement,
                   const Place& place) {
  std::vector<std::string> steps = split(path, '.');
  if (steps.size() > 2 && lower_case(steps.front()) == "sweep")  // the keys of a sweep have dots of their own
    steps = {steps.front(), std::string(path.substr(steps.front().size() + 1))};
  Study study = schema.study_of(document);  // according to the document so far
  const bool is_in_stages = lower_case(steps.front()) == "stages";
  Position at{&document, &schema.keys, Label::whole_case()};
  Value* parent = &document;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (const std::string key = lower_case(steps[i]); is_in_stages && i == 2 && key != "name")
      study = enter_stage(document, at, key, steps.size() > 3, schema);
    parent = at.value;
    at = step_into(at, is_in_stages && i == 1 ? index_of_stage(*at.value, steps[i], place) : steps[i], place, study);
  }
  if (replacement.kind == Value::Kind::nothing) {
    parent->children.erase(parent->children.begin() + (at.value - parent->children.data()));
  } else {
    replacement.key = at.value->key;
    *at.value = std::move(replacement);
  }
}

}  // namespace lobatto
