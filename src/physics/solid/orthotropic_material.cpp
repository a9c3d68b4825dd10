#include "physics/solid/orthotropic_material.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "model/case/cylindrical_axes.h"
#include "model/sampling/checked_value.h"
#include "model/sampling/describe.h"
#include "physics/solid/case_vectors.h"

namespace lobatto {
namespace {

bool is_listed(const Value& material, const char* key) {
  const Value* value = material.find(key);
  return value != nullptr && value->kind == Value::Kind::list;
}

/// One value stands for all three.
VectorExpression along_axes(const Value& material, const char* key) {
  const VectorExpression given = expressions_of(material.find(key));
  return given.size() == 1 ? VectorExpression(3, given.front()) : given;
}

/// The columns from orthotropic_first_axis to orthotropic_is_cylindrical.
std::vector<Expression> axes_columns(const std::optional<Value>& axes, const Mesh& mesh) {
  std::vector<Expression> columns;
  const auto append = [&](const VectorExpression& vector) {
    columns.insert(columns.end(), vector.begin(), vector.end());
    columns.resize(columns.size() + 3 - vector.size());
  };
  const Value* cylindrical = axes ? axes->find("cylindrical") : nullptr;
  if (!axes) {
    append({Expression(1)});
    append({Expression(0), Expression(1)});
  } else if (cylindrical != nullptr) {
    const CylindricalAxes line = cylindrical_axes_of(*cylindrical, mesh);
    append(AffineVector::away_from(line.axis, line.through, 1).expressions(3, axes->place, "axes"));
    append(AffineVector{.value = line.axis}.expressions(3, axes->place, "axes"));
  } else {
    const VectorExpression x = whole_vector(expressions_of(axes->find("x")), mesh);
    const VectorExpression y = expressions_of(axes->find("y"));
    if (y.empty() && mesh.dimension == 3)
      throw input_error(axes->place, "on a 3D mesh, axes needs y as well as x",
                        "Add `y:` with any direction in the material's xy plane that is not along its x.");
    append(x);
    append(y.empty() ? VectorExpression{x[1].times(-1), x[0]} : whole_vector(y, mesh));
  }
  columns.emplace_back(cylindrical != nullptr ? 1 : 0);
  return columns;
}

}  // namespace

std::optional<OrthotropyEntry> orthotropy_of(const Value& material) {
  const bool has_shear = material.find("shear") != nullptr;
  const bool lists_moduli = is_listed(material, "young") || is_listed(material, "poisson");
  const Value* axes = material.find("axes");
  if (!lists_moduli && !has_shear && !is_listed(material, "expansion")) {
    if (axes == nullptr) return std::nullopt;
    throw input_error(axes->place, "this material is isotropic, so its axes would have no effect",
                      "Give `young`, `poisson`, `shear` or `expansion` as a list of three; or remove `axes`.");
  }
  if (lists_moduli && !has_shear)
    throw input_error(material.place, "an orthotropic material needs shear",
                      "Add `shear: [xy, yz, xz]`: those moduli do not follow from the others.");
  return OrthotropyEntry{along_axes(material, "young"), along_axes(material, "poisson"), along_axes(material, "shear"),
                         along_axes(material, "expansion"), axes != nullptr ? std::optional(*axes) : std::nullopt};
}

std::vector<Expression> orthotropic_row(const SolidMaterialEntry& material, const Mesh& mesh, bool plane_stress) {
  if (!material.orthotropy) return {};
  const OrthotropyEntry& given = *material.orthotropy;
  std::vector<Expression> row(kernels::orthotropic_columns);
  std::ranges::copy(given.young, &row[kernels::orthotropic_young]);
  std::ranges::copy(given.poisson, &row[kernels::orthotropic_poisson]);
  std::ranges::copy(given.shear, &row[kernels::orthotropic_shear]);
  std::ranges::copy(axes_columns(given.axes, mesh), &row[kernels::orthotropic_first_axis]);
  row[kernels::orthotropic_has_shear] = Expression(given.shear.empty() ? 0 : 1);
  row[kernels::orthotropic_plane_stress] = Expression(plane_stress ? 1 : 0);
  std::ranges::copy(given.expansion, &row[kernels::orthotropic_expansion]);
  row[kernels::orthotropic_temperature] = material.temperature;
  row[kernels::orthotropic_reference] = material.reference_temperature;
  return row;
}

void check_orthotropy(std::span<const Expression> row, const Mesh& mesh, const Point* at) {
  if (row.empty() || std::ranges::any_of(stiffness_columns(row), &Expression::awaits_fields)) return;
  const auto is_known = [&](int first, int end) { return at || all_constant(row.subspan(first, end - first)); };
  const Point place = at ? *at : Point{};
  const auto where = [&] { return at ? " at " + describe_point(mesh, place) : ""; };
  for (const Expression& value : row)
    if (at) finite_value(value, mesh, place);
  const kernels::Orthotropy material(row_at(row, place));
  if (!material.has_axes && is_known(kernels::orthotropic_first_axis, kernels::orthotropic_is_cylindrical))
    throw input_error(row[kernels::orthotropic_first_axis].place(), "the material's axes span no plane" + where(),
                      "Give x a direction everywhere in the material, and y one that is not along x.");
  if (material.is_definite || !is_known(kernels::orthotropic_young, kernels::orthotropic_first_axis)) return;
  for (const int first : {kernels::orthotropic_young, kernels::orthotropic_shear})
    for (const Expression& modulus : row.subspan(first, 3))
      if (!modulus.key().empty() && modulus(place) <= 0)
        throw input_error(modulus.place(), fmt::format("{} is {:.9g}{}", modulus.key(), modulus(place), where()),
                          "Make it positive everywhere in its material.");
  throw input_error(row[kernels::orthotropic_poisson].place(),
                    "with these Poisson's ratios the stiffness is not positive definite" + where(),
                    "Check their order, [xy, yz, xz], and their sense: that of xy is the contraction along y under a "
                    "pull along x, so it is under the root of young x / young y.");
}

}  // namespace lobatto
