#include "run/read_stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"
#include "input/parameters.h"
#include "input/record_keys.h"
#include "input/rule_words.h"
#include "input/stage_defaults.h"
#include "input/validation.h"
#include "io/folder/layout.h"
#include "run/case_schema.h"
#include "run/coupled/temperature_scale.h"
#include "run/stage/earlier_fields.h"

namespace lobatto {
namespace {

/// The name must be a folder's on any file system, and a step of `--set`. Without a dot it cannot be a result's.
void check_stage_name(const Value& name, const std::vector<Value>& earlier) {
  constexpr std::size_t longest = 100;
  constexpr std::array reserved{layout::checkpoint, layout::earlier_results, "bind-gpu"};
  const std::string& text = name.text;
  const auto is_allowed = [](char byte) {
    return is_word_character(byte) || byte == '-' || byte == '+' || byte == ' ' ||
           static_cast<unsigned char>(byte) > 127;
  };
  if (text.size() > longest || !std::ranges::all_of(text, is_allowed) || std::ranges::all_of(text, is_digit) ||
      trimmed(text) != text || text.starts_with('-') || !is_utf8(text))
    throw input_error(name.place, fmt::format("{} cannot name a stage, and so a folder", in_quotes(text)),
                      fmt::format("Use up to {} letters, digits, '_', '+', '-' and inner spaces. Do not start with "
                                  "'-', or use digits alone.",
                                  longest));
  if (std::ranges::find(reserved, lower_case(text)) != reserved.end())
    throw input_error(name.place, fmt::format("the output folder has another use for the name {}", in_quotes(text)),
                      "Give the stage another name.");
  for (const Value& other : earlier)
    if (lower_case(other.text) == lower_case(text))
      throw input_error(name.place, fmt::format("an earlier stage has the name {}", in_quotes(other.text)),
                        "Give each stage its own, whatever the letter case: it names the stage's folder.");
}

/// Takes the member `name` out of each stage, and lowers the case of the other keys.
std::vector<Value> take_stage_names(Value& stages, const Schema& schema) {
  if (stages.kind != Value::Kind::list || stages.children.empty())
    throw input_error(stages.place, "stages is not a list of one stage or more",
                      "Start each stage with `- name: NAME`, or remove the key.");
  std::vector<Value> names;
  for (Value& stage : stages.children) {
    normalise_keys(stage, schema.keys.member("stages")->parts.front());
    const Value* name = stage.kind == Value::Kind::map ? stage.find("name") : nullptr;
    if (name == nullptr || name->kind != Value::Kind::scalar)
      throw input_error(stage.place, "this entry of stages needs name", "Start each stage with `- name: NAME`.");
    check_stage_name(*name, names);
    names.push_back(*name);
    std::erase_if(stage.children, [](const Value& member) { return member.key == "name"; });
    in_stage(names.back().text, [&] {
      normalise_keys(stage, schema.keys);
      for (const Value& member : stage.children)
        if (is_only_for_top_level(member.key))
          throw input_error(member.place, fmt::format("{} is for the whole case, and not for one stage", member.key),
                            "Give it at the top level only.");
    });
  }
  return names;
}

/// Validates `format`, `parameters` and `mesh`. The mesh is the same for all stages, whatever their own parameters.
Value validated_mesh_keys(const Value& root, const Schema& schema) {
  KeyRule keys = schema::record({});
  Value document;
  document.kind = Value::Kind::map;
  document.place = root.place;
  for (const char* key : {"format", "parameters", "mesh"}) {
    keys.parts.push_back(*schema.keys.member(key));
    if (const Value* member = root.find(key)) document.children.push_back(*member);
  }
  validate(document, Schema(std::move(keys), schema.studies, schema.unsupported_keys, schema.unsupported_values));
  return document;
}

/// The stage's own keys, and its defaults from the top level.
Value document_of_stage(const Value& root, std::size_t index, const Schema& schema) {
  const std::span<const Value> stages = root["stages"].children;
  const Value& stage = stages[index];
  const Study study = study_of_stage(root, stage, schema);
  Value document = stage;
  for (const Value& member : root.children)
    if (!is_only_for_top_level(member.key) && stage.find(member.key) == nullptr)
      if (std::optional<Value> own = default_for_stage(root, member, study))
        document.children.push_back(std::move(*own));

  // Temperatures pass between the stages, so one stage's scale is that of all.
  if (document.find("absolute_zero") == nullptr && schema.keys.member("absolute_zero", study)->suits(study))
    if (const auto other =
            std::ranges::find_if(stages, [](const Value& each) { return each.find("absolute_zero") != nullptr; });
        other != stages.end())
      document.children.push_back((*other)["absolute_zero"]);

  // A derived report of the top level may name those of any stage, so it goes to the last that takes them.
  const auto takes_reports = [](const Value& each) { return each.find("report") == nullptr; };
  if (Value* reports = document.find("report");
      reports != nullptr && takes_reports(stage) && std::ranges::any_of(stages.subspan(index + 1), takes_reports))
    std::erase_if(reports->children, [](const Value& entry) { return entry.find("value") != nullptr; });
  return document;
}

/// Comes first, since otherwise the keys that were meant for such a stage would be blamed on an earlier one.
void require_known_studies(const Value& root, const std::vector<Value>& names, const Schema& schema) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Value& stage = root["stages"].children[i];
    if (!study_of_stage(root, stage, schema).fields.empty()) continue;
    Value document = document_of_stage(root, i, schema);
    in_stage(names[i].text, [&] { validate(document, schema); });
  }
}

void check_against_earlier_stages(const Case& input, const std::vector<CaseStage>& earlier) {
  for (const EarlierField& field : earlier_fields_in(input, earlier))
    if (field.slot->name == "temperature") require_stated_temperatures(earlier[field.stage].input, input);
  const std::optional<double> zero = optional_number(input.document, "absolute_zero");
  for (const auto& [name, other] : earlier) {
    if (zero && optional_number(other.document, "absolute_zero").value_or(*zero) != *zero)
      throw input_error(input.document["absolute_zero"].place,
                        fmt::format("absolute_zero differs from that of stage {}", in_quotes(name)),
                        "The stages of a case share one scale of temperature, so give it once, at the top level.");
    if (input.mesh.axisymmetric.has_value() != other.mesh.axisymmetric.has_value())
      throw input_error(
          input.document.find("plane") ? input.document["plane"].place : input.document.place,
          fmt::format("`plane` is {}axisymmetric, unlike that of stage {}, though they share the mesh",
                      input.mesh.axisymmetric ? "" : "not ", in_quotes(name)),
          "Give `plane: axisymmetric` at the top level, for all stages, or solve them as cases of their own.");
    for (const ReportEntry& report : input.reports)
      if (std::ranges::find(other.reports, report.name, &ReportEntry::name) != other.reports.end())
        throw input_error(report.place,
                          fmt::format("stage {} has a report {} too", in_quotes(name), in_quotes(report.name)),
                          "The summary has the reports of all stages, so give each stage its own `report`, with "
                          "names that differ.");
  }
}

/// Heat and current both have a `resistance`, and one number is never right for both.
void refuse_shared_resistance(const Value& root, const std::vector<CaseStage>& stages) {
  const CaseStage* user = nullptr;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const Value* boundaries = stages[i].input.document.find("boundaries");
    if (boundaries == nullptr || root["stages"].children[i].find("boundaries") != nullptr) continue;
    for (const Value& entry : boundaries->children) {
      const Value* resistance = entry.find("resistance");
      if (resistance == nullptr) continue;
      if (user != nullptr && user->input.physics != stages[i].input.physics)
        throw input_error(resistance->place,
                          fmt::format("resistance has one meaning in stage {}, and another in stage {}",
                                      in_quotes(user->name), in_quotes(stages[i].name)),
                          "Give each of them its own `boundaries`.");
      user = &stages[i];
    }
  }
}

/// The keys of a member's entries, or of the member itself if it is a map.
std::set<std::string> keys_within(const Value* member) {
  std::set<std::string> keys;
  if (member == nullptr) return keys;
  for (const Value& child : member->children)
    if (member->kind == Value::Kind::list)
      keys.merge(keys_within(&child));
    else
      keys.insert(lower_case(child.key));
  return keys;
}

/// A stage's key replaces the top level's as a whole, which is easily taken for adding to it.
void mention_unused_defaults(const Value& root, const std::vector<CaseStage>& stages) {
  for (const Value& member : root.children) {
    if (member.key == "parameters" || is_only_for_top_level(member.key)) continue;
    std::set<std::string> unused = keys_within(&member);
    bool is_replaced = false, is_used = false;
    for (std::size_t i = 0; i < stages.size(); ++i) {
      const Value* taken = stages[i].input.document.find(member.key);
      const bool is_own = root["stages"].children[i].find(member.key) != nullptr;
      is_replaced = is_replaced || is_own;
      is_used = is_used || (taken != nullptr && !is_own);
      for (const std::string& key : keys_within(taken)) unused.erase(key);
    }
    // A default that a stage has copied, for --set to change a part of it, still serves.
    const bool is_lost = member.children.empty() || member.place.line == 0;
    if (is_replaced && !is_used && is_lost)
      log::notice(fmt::format("{} at the top level is not used: the stages have their own", member.key));
    else if (is_replaced && !unused.empty())
      log::notice(fmt::format("{0} at the top level has {1}, which no stage uses: a stage's own {0} replaces it whole",
                              member.key, listed({unused.begin(), unused.end()})));
  }
}

/// Each stage has all its keys, but for those that `--set` is most likely to change in all of them.
Value completed_document(const Value& root, Value top_level, const std::vector<Value>& names,
                         const std::vector<CaseStage>& stages) {
  const Case& first = stages.front().input;
  *top_level.find("mesh") = first.document["mesh"];  // its path is absolute
  const bool shares_degree = std::ranges::all_of(stages, [&](const CaseStage& stage) {
    return stage.input.document.find("degree") != nullptr && stage.input.degree.value == first.degree.value;
  });
  if (shares_degree) top_level.children.push_back(first.document["degree"]);

  Value list = root["stages"];
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const bool has_own_parameters = list.children[i].find("parameters") != nullptr;
    std::vector<Value>& members = list.children[i].children = {names[i]};
    for (const Value& member : stages[i].input.document.children)
      if (member.key == "parameters" ? has_own_parameters : top_level.find(member.key) == nullptr)
        members.push_back(member);
  }
  top_level.children.push_back(std::move(list));
  return top_level;
}

/// A stage with parameters of its own makes no use of the top level's.
void check_overridden_parameters(Value completed, const std::set<std::string>& written) {
  std::vector<Value>& stages = completed.find("stages")->children;
  const auto has_own = [](const Value& stage) { return stage.find("parameters") != nullptr; };
  for (const Value& stage : stages)
    if (has_own(stage)) in_stage(stage["name"].text, [&] { check_unused_overrides(stage, written); });
  std::erase_if(stages, has_own);
  check_unused_overrides(completed, written);
}

}  // namespace

StagedCase read_stages(Value root, const CaseSource& source, const std::set<std::string>& written) {
  const Schema& schema = case_schema();
  const std::vector<Value> names = take_stage_names(*root.find("stages"), schema);
  const Value top_level = validated_mesh_keys(root, schema);
  require_known_studies(root, names, schema);

  StagedCase result{source.file, {}, {}};
  for (std::size_t i = 0; i < names.size(); ++i)
    in_stage(names[i].text, [&] {
      Value document = document_of_stage(root, i, schema);
      Case input = complete_case(std::move(document), source, result.stages, &top_level["mesh"]);
      check_against_earlier_stages(input, result.stages);
      result.stages.push_back({names[i].text, std::move(input)});
    });
  refuse_shared_resistance(root, result.stages);
  mention_unused_defaults(root, result.stages);
  const Value completed = completed_document(root, top_level, names, result.stages);
  result.completed_text = document_text(completed);
  check_overridden_parameters(completed, written);
  return result;
}

}  // namespace lobatto
