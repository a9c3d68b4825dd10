#include "run/earlier_fields.h"

#include <algorithm>

#include "model/physics.h"

namespace lobatto {
namespace {

/// A mode has no size, and so is no field for others.
bool gives_scalar(const Case& stage, const std::string& name) {
  const auto has = [&](const std::string& field) { return std::ranges::count(stage.physics->fields, field) > 0; };
  return stage.analysis != Analysis::modal && has(name) && !has(name + "_x") && !has(name + "_xx");
}

void collect_earlier_fields(const Value& value, std::span<const CaseStage> earlier, std::vector<EarlierField>& found) {
  for (const Value& child : value.children) collect_earlier_fields(child, earlier, found);
  if (!value.meaning) return;
  for (const std::shared_ptr<GivenField>& slot : value.meaning->given_fields())
    for (std::size_t stage = earlier.size(); stage-- > 0;)
      if (gives_scalar(earlier[stage].input, slot->name) && std::ranges::count(found, slot, &EarlierField::slot) == 0)
        found.push_back({slot, stage, value.place});
}

}  // namespace

GivenFields fields_of_earlier_stages(std::span<const CaseStage> earlier) {
  GivenFields fields;
  for (const CaseStage& stage : earlier)
    for (const std::string& name : stage.input.physics->fields)
      if (gives_scalar(stage.input, name) && std::ranges::count(fields, name, &GivenField::name) == 0)
        fields.push_back(std::make_shared<GivenField>(GivenField{name}));
  return fields;
}

std::vector<EarlierField> earlier_fields_in(const Case& input, std::span<const CaseStage> earlier) {
  std::vector<EarlierField> found;
  collect_earlier_fields(input.document, earlier, found);
  return found;
}

}  // namespace lobatto
