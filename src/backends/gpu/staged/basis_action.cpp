#include "backends/gpu/staged/basis_action.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace lobatto::staged {

TensorField BasisTask::tensor_field() const {
  return {basis.dimension, basis.nodes, basis.points, field.has_values, field.directions > 0};
}

std::string BasisTask::tensor_kernels(const std::string& name, int block_columns) const {
  const TensorField sizes = tensor_field();
  return fmt::format("{}<{}, {}, {}, {}, {}, {}, {}>", name, number_type(), sizes.dimension, sizes.nodes, sizes.points,
                     sizes.has_values, sizes.has_gradient, block_columns);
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
