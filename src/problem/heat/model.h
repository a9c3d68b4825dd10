#pragma once

#include <optional>
#include <vector>

#include "problem/binding/fixed_nodes.h"
#include "problem/binding/materials.h"
#include "problem/features/sweep.h"
#include "problem/points/case_points.h"

namespace lobatto {

/// Where and when a coefficient is evaluated.
struct Condition {
  Point at{};
  double time = 0;
  double temperature = 0;

  double of(const Expression& expression) const { return expression(at, time, temperature); }
};

struct HeatMaterial {
  /// One entry if isotropic; else xx, xy, xz, yy, yz, zz, with 1 on the diagonal beyond the mesh's space dimension.
  std::vector<Expression> conductivity;
  Expression source;  ///< per volume: a total power is already spread
  Expression reaction;
  Expression density = Expression();  ///< this and the next are 0 in a steady analysis
  Expression specific_heat = Expression();
};

struct RadiationLoad {
  Expression emissivity;
  Expression ambient;
  double stefan_boltzmann = 0;
  double absolute_zero = 0;
};

/// Heat that enters through some faces: flux + coefficient (ambient - T) per area, and radiation.
struct FaceLoad {
  std::vector<Entity> faces;  ///< this rank's, ascending; each once over all ranks
  Expression flux;            ///< a total power is already spread
  Expression coefficient;
  Expression ambient;
  std::optional<RadiationLoad> radiation = std::nullopt;

  /// `remainder` is what rounding has left out of the temperature.
  double inflow(const Condition& condition, double remainder = 0) const;
  bool is_nonlinear() const;
  /// Whether its part of the Jacobian changes during a run.
  bool varies() const;
};

/// Inner faces across which the temperature jumps by the resistance times the flux.
struct Contact {
  std::vector<Entity> faces;  ///< as in FaceLoad
  Expression resistance;
};

using FixedTemperature = FixedValue;

/// A heat case bound to its mesh. The lists are the same on every rank.
struct HeatModel {
  const Mesh* mesh = nullptr;
  std::vector<HeatMaterial> materials;
  std::vector<std::vector<int>> material_of;  ///< [block][cell]
  std::vector<FaceLoad> loads;
  std::vector<Contact> contacts;
  std::vector<FixedTemperature> fixed;  ///< where they overlap, the later one wins
  CasePoints points;
  /// For a nonlinear model: the mean of the initial temperature or the first guess, else of the given temperatures.
  double typical_temperature = 0;
  Interval given;  ///< holds the fixed, ambient and initial temperatures at t = 0
  /// The unknown is the rise over this, so that neither the stopping rule nor rounding depends on where a scale has its
  /// zero. The points' ambients are rises too.
  double datum = 0;
  std::optional<double> absolute_zero;  ///< if the case states it, or radiates
  VariableRanges ranges;                ///< the box around the mesh, the run's times, and any temperature

  bool is_nonlinear() const;
  /// Whether some term's part of the Jacobian changes with T or in time; points aside.
  bool varies() const;
  /// Whether some material's part of the Jacobian changes with T or in time.
  bool materials_vary() const;
  /// Only a conductivity or resistance that depends on T makes it otherwise.
  bool has_symmetric_jacobian() const;
  /// Whether the heat that some term sets free may rise with T, so that a steady state may be unstable.
  bool may_run_away() const;
  /// All but those of the points.
  std::vector<Expression> expressions() const;
  /// Those of them that put heat in or take it out, other than by conduction and storage.
  std::vector<Expression> exchange_expressions() const;
};

/// Whether it depends on T or on t.
bool changes_during_run(const Expression& coefficient);

/// Checks the case against the mesh: groups, one material a cell, constant coefficients, and in a steady analysis that
/// something fixes the temperature of every connected part. Collective; so are its errors.
HeatModel bind_heat_model(const Case& input, const Mesh& mesh);

/// Collective; so are its errors.
inline FixedNodes fix_nodes(const HeatModel& model, const Space& space) { return fix_nodes(model.fixed, space); }

}  // namespace lobatto
