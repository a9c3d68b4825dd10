#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/points/points_entry.h"

namespace lobatto {

enum class Kinematics { small_strain, finite_strain };
enum class Plane { stress, strain, axisymmetric };
enum class StrainEnergy { neo_hookean, mooney_rivlin, yeoh, saint_venant };

/// The keys of an orthotropic material. Each list has three entries, unless it is empty.
struct OrthotropyEntry {
  VectorExpression young, poisson, shear, expansion;
  std::optional<Value> axes;
};

/// The keys of a material that yields. Its yield stress is `yield`, plus `hardening` times the plastic strain, plus the
/// `curve` there.
struct PlasticityEntry {
  Expression yield, hardening, kinematic_hardening;
  Expression curve;  ///< what a table adds to its first stress; the plastic strain stands in the place of T
};

/// A key that the case leaves out is absent here, or 0. The temperature has taken the place of T.
struct SolidMaterialEntry : GroupEntry {
  /// Decides whether young and poisson apply, or c10 and its like with bulk. A bulk of 0 is an infinite one.
  StrainEnergy model = StrainEnergy::neo_hookean;
  Expression young, poisson;
  Expression c10, c01, bulk;
  std::optional<Expression> density;
  VectorExpression body_force;
  Expression expansion, temperature, reference_temperature;
  /// If it is set, `young` above is only the first of the three, and `poisson` and `expansion` are 0.
  std::optional<OrthotropyEntry> orthotropy = std::nullopt;
  Expression c20{}, c30{};
  std::optional<PlasticityEntry> plasticity = std::nullopt;

  bool has_bulk_modulus() const { return model == StrainEnergy::mooney_rivlin || model == StrainEnergy::yeoh; }
};

struct FixedDisplacement {
  Place place;
  std::array<std::optional<Expression>, 3> components;
  std::optional<Expression> normal = std::nullopt;  ///< out of the body
  int listed = 0;        ///< the length of the list, which must be the mesh's dimension; 0 if it is no list
  bool for_all = false;  ///< one value was given for all components, however many the mesh has
};

struct SolidBoundaryEntry : GroupEntry {
  std::optional<FixedDisplacement> displacement;
  bool symmetry = false;
  VectorExpression traction, force, moment, bearing;
  std::optional<Expression> pressure, spring;
  bool rigid = false;
  std::optional<Expression> preload = std::nullopt;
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
