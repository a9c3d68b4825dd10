// A coefficient such as a conductivity: a scalar, a diagonal, or a symmetric positive definite matrix.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "input/rule.h"
#include "model/sampling/batch.h"
#include "model/sampling/evaluation_point.h"

namespace lobatto {

/// Such a coefficient as the case gives it.
struct TensorEntry {
  std::vector<Expression> entries;  ///< a scalar, a diagonal, or a square matrix row by row
  int rank = 0;                     ///< 0 for a scalar, 1 for a diagonal, 2 for a matrix
};

/// The rule for a key that takes a tensor, made from the rule for one of its entries.
KeyRule tensor_key(const KeyRule& entry);

/// Throws an Error if a matrix is not square, or has a constant on its diagonal that is not positive.
TensorEntry tensor_entry_of(const Value& value);

/// Returns one entry if the tensor is isotropic. Otherwise returns xx, xy, xz, yy, yz, zz, with 1 on the diagonal
/// beyond the mesh's space dimension. Throws an Error if the size does not suit the mesh, or if the tensor is constant
/// and not positive definite.
std::vector<Expression> bind_tensor(const TensorEntry& given, const Mesh& mesh);

/// Throws an Error if a matrix that varies is not symmetric somewhere in these cells. Collective.
void check_symmetry(const TensorEntry& given, const Mesh& mesh, std::span<const Batch> cells, double temperature = 0);

/// Throws an Error if a bound tensor is not finite and positive definite at the point.
void check_tensor(std::span<const Expression> tensor, const Mesh& mesh, const EvaluationPoint& at);

/// xx, xy, xz, yy, yz, zz.
using SymmetricMatrix = std::array<double, 6>;

SymmetricMatrix tensor_at(std::span<const Expression> tensor, const EvaluationPoint& at);

/// -k g
inline Point flux_of(const SymmetricMatrix& k, const Point& g) {
  return {-(k[0] * g[0] + k[1] * g[1] + k[2] * g[2]), -(k[1] * g[0] + k[3] * g[1] + k[4] * g[2]),
          -(k[2] * g[0] + k[4] * g[1] + k[5] * g[2])};
}

}  // namespace lobatto
