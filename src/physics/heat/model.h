#pragma once

#include <optional>
#include <vector>

#include "expression/features/sweep.h"
#include "model/binding/materials.h"
#include "model/case/heat_coupling.h"
#include "model/points/case_points.h"
#include "model/scalar/scalar_model.h"
#include "physics/heat/case.h"

namespace lobatto {

struct HeatMaterial {
  /// One entry if isotropic; else xx, xy, xz, yy, yz, zz, with 1 on the diagonal beyond the mesh's space dimension.
  std::vector<Expression> conductivity;
  Expression source;  ///< per volume; a total power is already divided by the volume
  Expression reaction;
  Expression density = Expression();  ///< 0 if it is at rest in a steady analysis, like `specific_heat`
  Expression specific_heat = Expression();
  std::vector<Expression> velocity{};  ///< x, y and z; empty if it is at rest
  std::optional<LatentHeat> latent_heat{};
  /// Where a transient stores that heat.
  enum class Storage { none, at_points, at_nodes } latent_storage = Storage::none;

  bool moves() const { return !velocity.empty(); }
  /// Whether its latent heat is in the equations: it is stored, or carried.
  bool melts() const { return latent_heat && latent_heat->energy > 0 && !density.is_zero(); }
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
  Expression flux;            ///< per area; a total power is already divided by the area
  Expression coefficient;
  Expression ambient;
  std::optional<RadiationLoad> radiation = std::nullopt;

  bool is_nonlinear() const;
  /// Whether its part of the Jacobian changes during a run.
  bool varies() const;
};

/// A heat case bound to its mesh. The unknown is the rise, which is the temperature minus the datum. The points'
/// ambients are rises too. In a nonlinear model, the typical temperature is the mean of the initial temperature or of
/// the first guess, or else of the given temperatures.
struct HeatModel : ScalarModel {
  std::vector<HeatMaterial> materials;
  std::vector<FaceLoad> loads;
  CasePoints points;
  Interval given;                       ///< the range of the fixed, ambient and initial temperatures at t = 0
  std::optional<double> absolute_zero;  ///< set if the case states it, or has radiation
  VariableRanges ranges;                ///< the box around the mesh, the run's times, and any temperature

  HeatCoupling* coupling = nullptr;  ///< the other physics of a coupled case; their heat is in each material's source

  MaterialTensors conductivities() const;

  bool is_nonlinear() const;
  /// Whether the heat of a coupled physics depends on T.
  bool is_coupled_both_ways() const { return coupling != nullptr && coupling->source_depends_on_temperature(); }
  /// Whether some material moves.
  bool carries_heat() const;
  bool melts() const;
  bool melts_at_nodes() const;
  /// Whether some term's part of the Jacobian changes with T or in time, or heat is carried. Terms at points do not
  /// count.
  bool varies() const;
  /// Whether some material's part of the Jacobian changes with T or in time.
  bool materials_vary() const;
  /// [material]: it is anisotropic or varies in space, so that the laws of kernels/laws/affine_heat.h do not serve.
  std::vector<bool> needs_general_laws() const;
  bool conductivity_may_jump_in_space() const;
  /// True unless a conductivity or resistance depends on T, or heat is carried.
  bool has_symmetric_jacobian() const;
  /// Whether some term may release more heat as T rises, so that a steady state may be unstable.
  bool may_run_away() const;
  /// All the model's expressions, except those of the points.
  std::vector<Expression> expressions() const;
  /// The expressions of terms that add or remove heat, other than by conduction and storage.
  std::vector<Expression> exchange_expressions() const;
};

/// Whether it depends on T or on t.
bool changes_during_run(const Expression& coefficient);

/// Checks the case against the mesh: groups, one material a cell, constant coefficients, and in a steady analysis that
/// something fixes the temperature of every connected part. Collective, and throws on every rank.
HeatModel bind_heat_model(const HeatCase& input, const Mesh& mesh);

}  // namespace lobatto
