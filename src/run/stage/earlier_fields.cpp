#include "run/stage/earlier_fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/case/spectral.h"
#include "model/physics.h"
#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

/// A mode has no size, and a harmonic response no one value, so neither is a field for others.
bool gives_scalar(const Case& stage, const std::string& name) {
  const auto has = [&](const std::string& field) { return std::ranges::count(stage.physics->fields, field) > 0; };
  return !is_spectral(stage.analysis) && has(name) && !has(name + "_x") && !has(name + "_xx");
}

void collect_earlier_fields(const Value& value, std::span<const CaseStage> earlier, std::vector<EarlierField>& found) {
  for (const Value& child : value.children) collect_earlier_fields(child, earlier, found);
  if (!value.meaning) return;
  for (const std::shared_ptr<GivenField>& slot : value.meaning->given_fields())
    for (std::size_t stage = earlier.size(); stage-- > 0;)
      if (gives_scalar(earlier[stage].input, slot->name) && std::ranges::count(found, slot, &EarlierField::slot) == 0)
        found.push_back({slot, stage, value.place});
}

bool names_field(const Value& value, const std::shared_ptr<GivenField>& slot) {
  return (value.meaning && std::ranges::count(value.meaning->given_fields(), slot) > 0) ||
         std::ranges::any_of(value.children, [&](const Value& child) { return names_field(child, slot); });
}

}  // namespace

void check_earlier_field(const EarlierField& field, const Model& source, const Case& input, const Mesh& mesh) {
  const Field found = find_field(source.observables().fields, {field.slot->name, field.place});
  if (!found.needs_gradient) return;
  for (const Value& entry : entries_of(input.document, "boundaries")) {
    if (!names_field(entry, field.slot)) continue;
    for (const Group* group : boundary_groups(mesh, names_of(&entry["groups"]))) {
      if (!group->has_inner_faces) continue;
      // The solution itself jumps only at its contacts.
      const std::vector<Entity> seams = source.needs().seams;
      const auto is_seam = [&](const Entity& face) { return std::ranges::binary_search(seams, face); };
      if (found.compute || mesh.communicator.any(std::ranges::any_of(group->members, is_seam)))
        throw input_error(
            entry.place,
            fmt::format("this entry uses the earlier {} on inner faces, where that has a value on either side",
                        found.name),
            "Give a number or a formula there; a `mean` over those faces in the earlier stage finds one.");
    }
  }
}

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
