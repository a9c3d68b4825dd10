#include "input/unloading.h"

#include <set>

#include "base/text.h"

namespace lobatto {
namespace {

void set_to_zero(Value& value, std::set<std::string>& changed) {
  if (!value.meaning) {
    for (Value& child : value.children) set_to_zero(child, changed);
    return;
  }
  if (!value.meaning->is_zero()) changed.insert(value.meaning->key());
  value.meaning = Expression(0, value.meaning->place(), value.meaning->key());
}

void unload(Value& value, const KeyRule& rule, const Study& study, std::set<std::string>& changed) {
  // A key that only qualifies a load is left alone: it has no effect once the load is 0.
  if (rule.is_load && rule.companions.empty()) return set_to_zero(value, changed);
  for (Value& child : value.children) {
    if (rule.kind == KeyRule::Kind::list) unload(child, rule.parts.front(), study, changed);
    if (rule.kind == KeyRule::Kind::record) unload(child, *rule.member(child.key, study), study, changed);
  }
}

}  // namespace

bool asks_for_prestress(const Value& document) {
  for (const Value& member : document.children)
    for (const Value& option : member.children)
      if (lower_case(member.key) == "modes" && lower_case(option.key) == "prestress")
        return std::set<std::string>{"true", "yes", "on"}.contains(lower_case(option.text));
  return false;
}

std::vector<std::string> remove_loads(Value& document, const Study& study) {
  std::set<std::string> changed;
  unload(document, study.schema->keys, study, changed);
  return {changed.begin(), changed.end()};
}

}  // namespace lobatto
