#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/points/points_entry.h"

namespace lobatto {

enum class Kinematics { small_strain, finite_strain };
enum class Plane { stress, strain };
enum class StrainEnergy { neo_hookean, mooney_rivlin };

/// What the case leaves out is absent, or 0.
struct SolidMaterialEntry : GroupEntry {
  StrainEnergy model = StrainEnergy::neo_hookean;  ///< decides between the next two lines
  Expression young, poisson;
  Expression c10, c01, bulk;
  std::optional<Expression> density;
  VectorExpression body_force;
  Expression expansion, temperature, reference_temperature;
};

struct FixedDisplacement {
  Place place;
  std::array<std::optional<Expression>, 3> components;
  int listed = 0;        ///< the length of its list, which must be the mesh's dimension; else 0
  bool for_all = false;  ///< one value stands for all three, whether the mesh has them or not
};

struct SolidBoundaryEntry : GroupEntry {
  std::optional<FixedDisplacement> displacement;
  bool symmetry = false;
  VectorExpression traction, force;
  std::optional<Expression> pressure, spring;
};

/// A case, with the keys of solids.
struct SolidCase : Case {
  std::optional<Located<Plane>> plane{};
  std::vector<SolidMaterialEntry> materials{};
  std::vector<SolidBoundaryEntry> boundaries{};
  std::vector<PointsEntry> points{};
};

/// Throws an Error for a material whose moduli are not those of its model.
SolidCase solid_case_of(const Case& input, Kinematics kinematics);

PointKeys solid_point_keys();

}  // namespace lobatto
