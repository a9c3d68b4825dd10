#pragma once

#include <optional>
#include <vector>

#include "model/points/points_entry.h"
#include "model/scalar/tensor_coefficient.h"

namespace lobatto {

/// Taken up evenly between two temperatures.
struct LatentHeat {
  double energy = 0;  ///< per mass
  double solidus = 0;
  double liquidus = 0;
};

/// The keys that the analysis needs are present. The others may be absent, or 0.
struct HeatMaterialEntry : GroupEntry {
  TensorEntry conductivity{};
  Expression source = Expression();
  std::optional<Expression> power{};
  Expression reaction = Expression();
  std::optional<Expression> density{};
  std::optional<Expression> specific_heat{};
  VectorExpression velocity{};
  std::optional<LatentHeat> latent_heat{};
};

struct Convection {
  Expression coefficient;
  Expression ambient;
};

struct Radiation {
  Expression emissivity;
  Expression ambient;
};

struct HeatBoundaryEntry : GroupEntry {
  std::optional<Expression> temperature{};
  std::optional<Expression> heat_flux{};
  std::optional<Expression> power{};
  std::optional<Convection> convection{};
  std::optional<Radiation> radiation{};
  std::optional<Expression> resistance{};
};

/// A case, with the keys of heat.
struct HeatCase : Case {
  double stefan_boltzmann = 0;
  std::optional<double> absolute_zero{};
  std::optional<Expression> first_guess{};  ///< `solver.initial`
  std::vector<HeatMaterialEntry> materials{};
  std::vector<HeatBoundaryEntry> boundaries{};
  std::vector<PointsEntry> points{};
};

HeatCase heat_case_of(const Case& input);

PointKeys heat_point_keys();

}  // namespace lobatto
