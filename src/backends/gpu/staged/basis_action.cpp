#include "backends/gpu/staged/basis_action.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backends/gpu/staged/tables.h"
#include "basis/dense.h"

namespace lobatto::staged {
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

TensorField BasisTask::tensor_field() const {
  return {basis.dimension, basis.nodes, basis.points, field.has_values, field.directions > 0};
}

std::string BasisTask::tensor_kernels(const std::string& name, int block_columns) const {
  const TensorField sizes = tensor_field();
  return fmt::format("{}<{}, {}, {}, {}, {}, {}, {}>", name, number_type(), sizes.dimension, sizes.nodes, sizes.points,
                     sizes.has_values, sizes.has_gradient, block_columns);
}

DenseMatrix BasisTask::dense_matrix() const {
  const int point_rows = field.slots() * basis.points;
  std::vector<double> by_point = field.has_values ? basis.values : std::vector<double>{};
  if (field.directions > 0) by_point = joined(std::move(by_point), basis.derivatives);
  if (term.rule.tensor && !basis.tensor) by_point = with_z_fastest(by_point, term.rule, basis.nodes);
  if (to_points) return {point_rows, basis.nodes, dense::transposed(by_point, basis.nodes)};
  return {basis.nodes, point_rows, std::move(by_point)};
}

KernelAction::KernelAction(GpuDevice& device, const StageSource& source, Array<std::byte> table, int block_columns,
                           int group_blocks)
    : kernel_(device, source), table_(std::move(table)), block_columns_(block_columns), group_blocks_(group_blocks) {}

void KernelAction::load() { kernel_.load(Batch{.table = table_.data()}); }

void KernelAction::apply(const void* in, void* out, int columns, void* /*workspace*/) {
  kernel_.launch(groups_of(columns, block_columns_) * group_blocks_, Batch{in, out, table_.data(), columns});
}

int BlockBudget::columns(int column_threads, int column_bytes) const {
  return std::max(1, std::min(threads / column_threads, shared_bytes / column_bytes));
}

BlockBudget block_budget(const GpuInfo& info) {
  // A multiprocessor has 64 KiB of shared memory on AMD's cards, and 100 to 228 KiB on NVIDIA's recent ones.
  const int shared_bytes = info.vendor == Vendor::hip ? 20 * 1024 : 40 * 1024;
  return {std::min(256, info.max_threads), std::min(shared_bytes, info.max_shared_bytes)};
}

}  // namespace lobatto::staged
