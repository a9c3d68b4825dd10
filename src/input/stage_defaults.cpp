#include "input/stage_defaults.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/suggest.h"

namespace lobatto {
namespace {

bool has_field(const Study& study, const Value& name) {
  return std::ranges::find(study.fields, lower_case(name.text)) != study.fields.end();
}

/// Takes out of a value what is for other stages. Each function returns whether anything of its value is left.
class DefaultFilter {
 public:
  /// `all` are the studies of the stages, and `takers` of those that take this default.
  DefaultFilter(const Study& study, std::vector<Study> all, std::vector<Study> takers)
      : study_(&study), all_(std::move(all)), takers_(std::move(takers)) {}

  bool filter_member(Value& member, const KeyRule& record) const {
    const KeyRule* rule = record.member(member.key, *study_);
    if (rule == nullptr) return !is_misspelt_key_of_others(member.key, record);
    const auto is_for = [&](const Study& other) {
      const KeyRule& theirs = *record.member(member.key, other);
      return rule->suits(*study_) ? theirs.is_used(other) : theirs.suits(other);
    };
    return rule->is_used(*study_) ? filter(member, *rule) : std::ranges::none_of(all_, is_for);
  }

 private:
  /// The stage that it was meant for refuses it, and can suggest the right key.
  bool is_misspelt_key_of_others(const std::string& key, const KeyRule& record) const {
    const auto has_near_key = [&](const Study& study) { return !nearest_name(key, record.keys(study)).empty(); };
    return !has_near_key(*study_) && std::ranges::any_of(takers_, has_near_key);
  }

  bool filter(Value& value, const KeyRule& any_rule) const {
    const KeyRule& rule = any_rule.resolved(value);
    if (rule.kind == KeyRule::Kind::field)
      return has_field(*study_, value) ||
             std::ranges::none_of(all_, [&](const Study& other) { return has_field(other, value); });
    if (rule.kind == KeyRule::Kind::record && value.kind == Value::Kind::map)
      keep_if(value, [&](Value& member) { return filter_member(member, rule); });
    // A material is never dropped: its cells would silently get another, where a missing key should be reported.
    if (rule.kind == KeyRule::Kind::list || rule.kind == KeyRule::Kind::named)
      keep_if(value, [&](Value& entry) { return filter_entry(entry, rule.parts.front()) || rule.is_required; });
    return true;
  }

  /// An entry, such as a boundary condition or a report, is of no use once it has lost all that it said of a physics.
  bool filter_entry(Value& entry, const KeyRule& rule) const {
    const std::size_t given = entry.children.size();
    if (!filter(entry, rule)) return false;
    if (rule.kind != KeyRule::Kind::record || entry.children.size() == given) return true;
    return std::ranges::any_of(entry.children, [&](const Value& member) {
      const KeyRule* part = rule.member(member.key, *study_);
      return part == nullptr || !part->physics.empty() || part->kind == KeyRule::Kind::field;
    });
  }

  template <class Filter>
  static void keep_if(Value& container, const Filter& is_left) {
    std::vector<Value> kept;
    for (Value& child : container.children)
      if (is_left(child)) kept.push_back(std::move(child));
    container.children = std::move(kept);
  }

  const Study* study_;
  std::vector<Study> all_, takers_;
};

}  // namespace

bool is_only_for_top_level(std::string_view key) {
  return key == "format" || key == "mesh" || key == "stages" || key == "sweep";
}

Study study_of_stage(const Value& root, const Value& stage, const Schema& schema) {
  Value both;
  for (const KeyRule& part : schema.keys.parts) {
    if (!part.is_deciding) continue;
    const Value* member = stage.find(part.key) ? stage.find(part.key) : root.find(part.key);
    if (member != nullptr) both.children.push_back(*member);
  }
  return schema.study_of(both);
}

std::optional<Value> default_for_stage(const Value& root, const Value& member, const Study& study) {
  std::vector<Study> all, takers;
  const KeyRule& keys = study.schema->keys;
  for (const Value& stage : root["stages"].children) {
    all.push_back(study_of_stage(root, stage, *study.schema));
    const KeyRule* rule = keys.member(member.key, all.back());
    if (stage.find(member.key) == nullptr && (rule == nullptr || rule->is_used(all.back())))
      takers.push_back(all.back());
  }
  Value own = member;
  if (!DefaultFilter(study, std::move(all), std::move(takers)).filter_member(own, keys)) return std::nullopt;
  return own;
}

}  // namespace lobatto
