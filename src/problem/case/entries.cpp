#include "problem/case/entries.h"

namespace lobatto {
namespace {

Expression expression_or_zero(const Value& record, const char* key) {
  return optional_expression(record, key).value_or(Expression(0, record.place, key));
}

void read_conductivity_matrix(const std::vector<Value>& rows, std::vector<Expression>& entries) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<Value>& row = rows[i].children;
    if (row.size() != rows.size())
      throw input_error(rows[i].place,
                        fmt::format("conductivity has {} rows, but a row of {} entries", rows.size(), row.size()),
                        "Make the matrix square.");
    if (row[i].expression().is_constant() && row[i].number() <= 0)
      throw input_error(row[i].place, fmt::format("conductivity has {} on its diagonal", row[i].number()),
                        "Make the matrix positive definite.");
    for (const Value& entry : row) entries.push_back(entry.expression());
  }
}

void read_conductivity(const Value& value, MaterialEntry& material) {
  if (value.kind == Value::Kind::list && value.children.front().kind == Value::Kind::list) {
    material.conductivity_rank = 2;
    read_conductivity_matrix(value.children, material.conductivity);
  } else {
    material.conductivity_rank = value.kind == Value::Kind::list ? 1 : 0;
    material.conductivity = expressions_of(&value);
  }
}

void read_moduli(const Value& value, Physics physics, MaterialEntry& material) {
  const Value* model = value.find("model");
  const bool is_mooney_rivlin = physics == Physics::hyperelasticity && model->text == "mooney-rivlin";
  const auto read = [&](const char* key, bool is_wanted) {
    const char* remedy =
        "Give young and poisson; or, for hyperelasticity, `model: mooney-rivlin` with c10, c01 and bulk.";
    const Value* given = value.find(key);
    if (is_wanted && given == nullptr)
      throw input_error(value.place, fmt::format("this entry of materials needs {}", key), remedy);
    if (!is_wanted && given != nullptr)
      throw input_error(given->place, fmt::format("this material's model has no {}", key), remedy);
    return expression_or_zero(value, key);
  };
  material.model = is_mooney_rivlin ? StrainEnergy::mooney_rivlin : StrainEnergy::neo_hookean;
  material.c10 = read("c10", is_mooney_rivlin);
  material.c01 = read("c01", is_mooney_rivlin);
  material.bulk = read("bulk", is_mooney_rivlin);
  material.young = read("young", !is_mooney_rivlin);
  material.poisson = read("poisson", !is_mooney_rivlin);
}

FixedDisplacement displacement_of(const Value& value) {
  FixedDisplacement fixed{value.place, {}};
  if (value.meaning) {
    fixed.components.fill(value.expression());
    fixed.for_all = true;
  } else if (value.kind == Value::Kind::list) {
    for (const Value& entry : value.children) fixed.components.at(fixed.listed++) = entry.expression();
  } else {
    for (const Value& entry : value.children) fixed.components.at(entry.key.front() - 'x') = entry.expression();
  }
  return fixed;
}

}  // namespace

MaterialEntry material_of(const Value& value, Physics physics) {
  MaterialEntry material;
  material.place = value.place;
  material.groups = names_of(value.find("groups"));
  if (physics == Physics::heat) read_conductivity(value["conductivity"], material);
  material.source = expression_or_zero(value, "source");
  material.power = optional_expression(value, "power");
  material.reaction = expression_or_zero(value, "reaction");
  material.density = optional_expression(value, "density");
  material.specific_heat = optional_expression(value, "specific_heat");
  if (physics == Physics::elasticity || physics == Physics::hyperelasticity) read_moduli(value, physics, material);
  material.body_force = expressions_of(value.find("body_force"));
  material.expansion = expression_or_zero(value, "expansion");
  material.temperature = expression_or_zero(value, "temperature");
  material.reference_temperature = expression_or_zero(value, "reference_temperature");
  material.permeability = expression_or_zero(value, "permeability");
  material.permittivity = expression_or_zero(value, "permittivity");
  material.current_density = expressions_of(value.find("current_density"));
  return material;
}

BoundaryEntry boundary_of(const Value& value) {
  BoundaryEntry boundary;
  boundary.place = value.place;
  boundary.groups = names_of(&value["groups"]);
  boundary.temperature = optional_expression(value, "temperature");
  boundary.heat_flux = optional_expression(value, "heat_flux");
  boundary.power = optional_expression(value, "power");
  if (const Value* convection = value.find("convection"))
    boundary.convection = {(*convection)["coefficient"].expression(), (*convection)["ambient"].expression()};
  if (const Value* radiation = value.find("radiation"))
    boundary.radiation = {(*radiation)["emissivity"].expression(), (*radiation)["ambient"].expression()};
  boundary.resistance = optional_expression(value, "resistance");
  if (const Value* displacement = value.find("displacement")) boundary.displacement = displacement_of(*displacement);
  if (const Value* symmetry = value.find("symmetry")) boundary.symmetry = symmetry->is_true();
  boundary.traction = expressions_of(value.find("traction"));
  boundary.force = expressions_of(value.find("force"));
  boundary.pressure = optional_expression(value, "pressure");
  boundary.spring = optional_expression(value, "spring");
  boundary.tangential = expressions_of(value.find("tangential"));
  return boundary;
}

PointSource point_source_of(const Value& value) {
  const Value* file = value.find("file");
  return {file != nullptr ? file->place : value.place, file != nullptr ? file->text : "", value["scale"].number(),
          value["outside"].text == "skip"};
}

PointsEntry points_of(const Value& value) {
  return {point_source_of(value),
          expressions_of(value.find("at")),
          expressions_of(value.find("force")),
          optional_expression(value, "power"),
          optional_expression(value, "conductance"),
          optional_expression(value, "ambient"),
          optional_expression(value, "stiffness"),
          optional_expression(value, "mass")};
}

}  // namespace lobatto
