// Both electric physics are -div K grad V = f. What a terminal puts in is a current in one, and a charge in the other.
#pragma once

#include <optional>
#include <vector>

#include "model/case/case.h"
#include "model/scalar/tensor_coefficient.h"

namespace lobatto {

/// What fills the cells.
enum class Medium { conductor, dielectric };

struct ElectricMaterialEntry : GroupEntry {
  TensorEntry tensor;  ///< the conductivity or the permittivity
  Expression charge_density;
};

struct ElectricBoundaryEntry : GroupEntry {
  std::optional<Expression> voltage;
  std::optional<Expression> total;  ///< a terminal's current or charge; 0 if it floats
  std::optional<Expression> resistance;
};

/// A case, with the keys of an electric physics.
struct ElectricCase : Case {
  Medium medium;
  std::vector<ElectricMaterialEntry> materials{};
  std::vector<ElectricBoundaryEntry> boundaries{};
};

ElectricCase electric_case_of(const Case& input, Medium medium);

/// Whether it asks for a conductance or capacitance matrix.
bool is_matrix_report(const ReportEntry& entry);

}  // namespace lobatto
