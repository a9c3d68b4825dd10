#include "physics/solid/plastic/material.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "input/rule_words.h"

namespace lobatto {
namespace {

constexpr const char* plastic_strain_name = "plastic_strain";

/// What the table adds to the stress of its first row.
Expression hardening_curve(const Value& table) {
  std::vector<std::array<double, 2>> rows;
  for (const Value& row : table["table"].children) {
    const double strain = row.children[0].number(), stress = row.children[1].number();
    if (rows.empty() && strain != 0)
      throw input_error(row.place, fmt::format("the table of yield starts at a plastic strain of {}", strain),
                        "Start it at 0, with the stress of first yield. From a total strain, subtract stress / young.");
    if (!rows.empty() && stress < rows.back()[1])
      throw input_error(row.place, fmt::format("in the table of yield, the stress falls to {}", stress),
                        "The strains of a material that softens would depend on the mesh. Give true stresses, and end "
                        "the table at the highest.");
    rows.push_back({strain, stress});
  }
  return Expression::table(rows, kernels::variable_temperature, table.place, table.key).minus(rows.front()[1]);
}

}  // namespace

std::vector<KeyRule> plasticity_keys() {
  const auto property = [] { return schema::expression().with_temperature(); };
  const auto slope = [&] { return KeyRule(property().at_least(0).only_with({"yield"})); };
  return {
      property()
          .above(0)
          .among({plastic_strain_name})
          .as("yield", "The von Mises stress at which it yields. It may be a table `of: plastic_strain`."),
      slope().as("hardening", "The slope of the yield stress against the plastic strain."),
      slope().as("kinematic_hardening", "The same for the middle of the elastic range, which moves with the flow.")};
}

std::optional<PlasticityEntry> plasticity_of(const Value& material) {
  const Value* yield = material.find("yield");
  if (yield == nullptr) return std::nullopt;
  const Value* variable = yield->find("of");
  const bool is_curve = variable != nullptr && variable->text == plastic_strain_name;
  return PlasticityEntry{yield->expression(), expression_or_zero(material, "hardening"),
                         expression_or_zero(material, "kinematic_hardening"),
                         is_curve ? hardening_curve(*yield) : Expression()};
}

double yield_stress(const PlasticityEntry& plasticity, const Point& at, double time, double plastic_strain) {
  return plasticity.yield(at, time) + plasticity.hardening(at, time) * plastic_strain +
         plasticity.curve({}, 0, plastic_strain);
}

bool has_plasticity(const SolidModel& model) { return std::ranges::any_of(model.materials, may_yield); }

void refuse_locking_cells(const SolidModel& model, const Located<int>& degree) {
  if (degree.value > 1 || model.plane_stress || !has_plasticity(model)) return;
  const Mesh& mesh = *model.mesh;
  const auto yields = [&](int material) { return may_yield(model.materials[material]); };
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block)
    if (const Shape shape = mesh.blocks[block].shape;
        !is_tensor(shape) && mesh.communicator.any(std::ranges::any_of(model.material_of[block], yields)))
      throw input_error(degree.place, fmt::format("plasticity does not work with {} cells of degree 1", name_of(shape)),
                        "They lock, and would carry loads far past the limit. Give `degree: 2` or more.");
}

}  // namespace lobatto
