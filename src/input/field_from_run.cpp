#include "input/field_from_run.h"

#include <algorithm>

#include "input/rule_words.h"

namespace lobatto {

const KeyRule& field_from_run_schema() {
  using namespace schema;
  static const KeyRule rule = record({
      KeyRule(KeyRule::Kind::name)
          .as("from", "The output folder of an earlier run, relative to the case file.")
          .required(),
      KeyRule(KeyRule::Kind::name).as("field", "A scalar field that it wrote, or a component of another.").required(),
  });
  return rule;
}

bool is_field_from_run(const Value& value) {
  const auto is_its_key = [](const Value& member) { return field_from_run_schema().member(member.key) != nullptr; };
  return value.kind == Value::Kind::map && std::ranges::any_of(value.children, is_its_key);
}

}  // namespace lobatto
