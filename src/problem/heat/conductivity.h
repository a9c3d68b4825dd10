#pragma once

#include <array>
#include <span>
#include <vector>

#include "problem/heat/model.h"

namespace lobatto {

/// xx, xy, xz, yy, yz, zz.
using SymmetricMatrix = std::array<double, 6>;

/// The entry's conductivity in the form of HeatMaterial::conductivity. Throws an Error if its size does not suit the
/// mesh, or if it is constant and not positive definite.
std::vector<Expression> bind_conductivity(const MaterialEntry& entry, const Mesh& mesh);

/// Whether the entry is a matrix with opposite entries that are spelled differently, so that it may not be symmetric.
bool may_be_unsymmetric(const MaterialEntry& entry, const Mesh& mesh);

/// Throws an Error if the entry's matrix is not symmetric at the point.
void check_symmetry(const MaterialEntry& entry, const Mesh& mesh, const Condition& at);

/// Throws an Error if a bound conductivity is not finite and positive definite at the point.
void check_conductivity(std::span<const Expression> conductivity, const Mesh& mesh, const Condition& at);

SymmetricMatrix conductivity_at(std::span<const Expression> conductivity, const Condition& at);

/// -k g
inline Point flux_of(const SymmetricMatrix& k, const Point& g) {
  return {-(k[0] * g[0] + k[1] * g[1] + k[2] * g[2]), -(k[1] * g[0] + k[3] * g[1] + k[4] * g[2]),
          -(k[2] * g[0] + k[4] * g[1] + k[5] * g[2])};
}

}  // namespace lobatto
