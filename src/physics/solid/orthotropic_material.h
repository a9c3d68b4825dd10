// Materials whose moduli or expansion differ along three axes.
#pragma once

#include <span>

#include "kernels/laws/orthotropy.h"
#include "mesh/mesh.h"
#include "physics/solid/case.h"

namespace lobatto {

/// The orthotropic keys of an entry of `materials`; none if it is isotropic. Throws an Error if they are incomplete.
std::optional<OrthotropyEntry> orthotropy_of(const Value& material);

/// The material's expressions by kernels::OrthotropicColumn; none if it is isotropic. Throws an Error if its axes do
/// not suit the mesh.
std::vector<Expression> orthotropic_row(const SolidMaterialEntry& material, const Mesh& mesh, bool plane_stress);

/// The expressions of such a row that the stiffness depends on.
inline std::span<const Expression> stiffness_columns(std::span<const Expression> row) {
  return row.first(row.empty() ? 0 : kernels::orthotropic_expansion);
}

/// The row's values at a point, for kernels::Orthotropy.
inline auto row_at(std::span<const Expression> row, const Point& at, double time = 0) {
  return [row, at, time](int column) { return row[column](at, time); };
}

/// Throws an Error if the row has no axes or no positive definite stiffness at a point. A null `at` checks the row only
/// if it is constant.
void check_orthotropy(std::span<const Expression> row, const Mesh& mesh, const Point* at);

}  // namespace lobatto
