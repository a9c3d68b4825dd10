#include "backends/basis_matrix.h"

#include <utility>

#include "backends/device.h"
#include "basis/dense.h"

namespace lobatto {
namespace {

/// Puts the rows of matrices, [slot][point][node], in the order that a tensor rule's points have on a GPU.
std::vector<double> with_z_fastest(const std::vector<double>& matrices, const Rule& rule, int nodes) {
  const int count = rule.factor.size();
  std::vector<double> turned;
  turned.reserve(matrices.size());
  for (auto matrix = matrices.begin(); matrix != matrices.end(); matrix += Index{rule.size()} * nodes)
    for (int point = 0; point < rule.size(); ++point) {
      Index row = 0;
      for (int d = 0, rest = point; d < rule.dimension; ++d, rest /= count) row = row * count + rest % count;
      turned.insert(turned.end(), matrix + row * nodes, matrix + (row + 1) * nodes);
    }
  return turned;
}

}  // namespace

DenseMatrix basis_matrix(const Rule& rule, const Basis& basis, const FieldType& field, bool to_points) {
  const int point_rows = field.slots() * basis.points;
  std::vector<double> by_point = field.has_values ? basis.values : std::vector<double>{};
  if (field.directions > 0) by_point.insert(by_point.end(), basis.derivatives.begin(), basis.derivatives.end());
  if (rule.tensor && !basis.tensor) by_point = with_z_fastest(by_point, rule, basis.nodes);
  if (to_points) return {point_rows, basis.nodes, dense::transposed(by_point, basis.nodes)};
  return {basis.nodes, point_rows, std::move(by_point)};
}

}  // namespace lobatto
