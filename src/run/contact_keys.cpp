// The keys under `contacts`.
#include "run/case_keys.h"

namespace lobatto::schema {
namespace {

KeyRule for_physics(KeyRule rule, std::vector<std::string> names) {
  rule.physics = std::move(names);
  return rule;
}

KeyRule rigid_shape() {
  const auto vector = [](const char* key, const char* meaning) {
    return per_direction(expression().uniform()).as(key, meaning).required();
  };
  return record({
                    record({vector("through", "A point of it."), vector("normal", "It points at the body.")})
                        .as("plane", "A rigid plane, which may move with t."),
                    record({vector("centre", "Its centre."),
                            expression().uniform().above(0).as("radius", "Its radius.").required()})
                        .as("sphere", "A rigid sphere, or in 2D a circle, which may move with t."),
                })
      .with_one_of({"plane", "sphere"});
}

}  // namespace

KeyRule contacts_key() {
  const std::vector<std::string> solids{"elasticity", "hyperelasticity"};
  const std::vector<std::string> all{"heat", "electric", "electrostatic", solids[0], solids[1]};
  const std::vector<std::string> with_heat_and_current{coupled_name({"heat", "electric"}),
                                                       coupled_name({"heat", "electric", "elasticity"})};
  const auto resistance = [](const char* key, const char* meaning) {
    return expression().above(0).as(key, meaning).only_with({"tied"});
  };
  KeyRule with = groups();
  with.parts.push_back(rigid_shape());
  const KeyRule entry = record({
      groups().as("groups", "The outer faces of one side.").required(),
      std::move(with).as("with", "Those of the other side, or a rigid shape.").required(),
      for_physics(constant().at_least(0).as("friction", "Coulomb's coefficient. Without it, the faces slide freely."),
                  solids),
      for_physics(boolean().as("tied", "The sides are bonded where they meet, whatever their meshes."), all),
      for_physics(resistance("resistance", "The jump in temperature or voltage, over the flux that crosses the tie."),
                  {"heat", "electric"}),
      for_physics(resistance("thermal_resistance", "The `resistance` of heat."), with_heat_and_current),
      for_physics(resistance("electrical_resistance", "That of electric. Its heat is added.").with_temperature(),
                  with_heat_and_current),
  });
  return for_physics(list(entry), all).as("contacts", "Faces that are tied to others, or that may touch them.");
}

}  // namespace lobatto::schema
