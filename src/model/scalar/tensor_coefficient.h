// A coefficient such as a conductivity: a scalar, a diagonal, or a symmetric positive definite matrix.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "input/rule.h"
#include "model/sampling/batch.h"
#include "model/sampling/condition.h"

namespace lobatto {

/// As the case gives it.
struct TensorEntry {
  std::vector<Expression> entries;  ///< a scalar, a diagonal, or a square matrix row by row
  int rank = 0;                     ///< 0, 1 or 2, in that order
};

/// The rule for such a key, from that for one of its entries.
KeyRule tensor_key(const KeyRule& entry);

/// Throws an Error if a matrix is not square, or has a constant on its diagonal that is not positive.
TensorEntry tensor_entry_of(const Value& value);

/// One entry if it is isotropic; else xx, xy, xz, yy, yz, zz, with 1 on the diagonal beyond the mesh's space dimension.
/// Throws an Error if its size does not suit the mesh, or if it is constant and not positive definite.
std::vector<Expression> bind_tensor(const TensorEntry& given, const Mesh& mesh);

/// Throws an Error if a matrix that varies is not symmetric somewhere in these cells. Collective.
void check_symmetry(const TensorEntry& given, const Mesh& mesh, std::span<const Batch> cells, double temperature = 0);

/// Throws an Error if a bound tensor is not finite and positive definite at the point.
void check_tensor(std::span<const Expression> tensor, const Mesh& mesh, const Condition& at);

/// xx, xy, xz, yy, yz, zz.
using SymmetricMatrix = std::array<double, 6>;

SymmetricMatrix tensor_at(std::span<const Expression> tensor, const Condition& at);

/// -k g
inline Point flux_of(const SymmetricMatrix& k, const Point& g) {
  return {-(k[0] * g[0] + k[1] * g[1] + k[2] * g[2]), -(k[1] * g[0] + k[3] * g[1] + k[4] * g[2]),
          -(k[2] * g[0] + k[4] * g[1] + k[5] * g[2])};
}

}  // namespace lobatto
