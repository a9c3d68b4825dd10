#pragma once

#include <optional>
#include <vector>

#include "expression/features/sweep.h"
#include "model/binding/materials.h"
#include "model/points/case_points.h"
#include "model/scalar/scalar_model.h"
#include "physics/heat/case.h"

namespace lobatto {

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
  double inflow(const EvaluationPoint& condition, double remainder = 0) const;
  bool is_nonlinear() const;
  /// Whether its part of the Jacobian changes during a run.
  bool varies() const;
};

/// A heat case bound to its mesh. The unknown is the rise over the datum, and so are the points' ambients. In a
/// nonlinear model, the typical temperature is the mean of the initial one or the first guess, else of the given ones.
struct HeatModel : ScalarModel {
  std::vector<HeatMaterial> materials;
  std::vector<FaceLoad> loads;
  CasePoints points;
  Interval given;                       ///< holds the fixed, ambient and initial temperatures at t = 0
  std::optional<double> absolute_zero;  ///< if the case states it, or radiates
  VariableRanges ranges;                ///< the box around the mesh, the run's times, and any temperature

  MaterialTensors conductivities() const;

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
HeatModel bind_heat_model(const HeatCase& input, const Mesh& mesh);

}  // namespace lobatto
