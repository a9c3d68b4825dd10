#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backends/gpu/staged/blas.h"
#include "backends/gpu/staged/pipeline.h"
#include "backends/gpu/staged/setting.h"
#include "backends/gpu/staged/strategies.h"
#include "backends/gpu/staged/tables.h"

namespace lobatto {
namespace staged {
namespace {

using kernels::staged::Blocking;

/// Non-tensor bases with at least this many nodes go to the vendor's GEMM. $LOBATTO_GEMM_NODES overrides it.
/// On an H100 our own kernels win at 35 nodes and lose at 56 (docs/performance.md).
constexpr int default_gemm_nodes = 56;

std::unique_ptr<BasisAction> make_batched_tensor_action(GpuDevice& device, const BasisTask& task) {
  const TensorField field = task.tensor_field();
  const std::vector<double> tables = joined(task.basis.values, task.basis.derivatives);
  const int column_bytes = (field.first_size() + field.second_size()) * task.number_bytes();
  const int columns = block_budget(device.info()).columns(field.threads(), column_bytes);
  const StageSource source{{"kernels/gpu/staged/batched_tensor.h"},
                           fmt::format("{}::{}", task.tensor_kernels("BatchedTensor", columns), task.direction()),
                           {"Batch"},
                           columns * field.threads(),
                           columns * column_bytes + static_cast<int>(tables.size()) * task.number_bytes(),
                           tensor_registers};
  return std::make_unique<KernelAction>(device, source, upload(device, tables, task.term.precision), columns);
}

/// Up to 16 neighbouring threads take neighbouring rows, so they store 128 adjacent bytes and share their loads from
/// the columns. Rows and panels are split evenly, so that little is padding.
Blocking choose_blocking(const DenseMatrix& matrix, const GpuInfo& info, int number_bytes) {
  constexpr int most_row_threads = 16;
  constexpr int most_column_threads = 32;
  constexpr int thread_columns = 4;
  // With less shared memory for a block, AMD's cards keep deep panels by taking fewer rows.
  const int most_thread_rows = info.vendor == Vendor::hip ? 4 : 6;
  const BlockBudget budget = block_budget(info);

  const int rows = even_part(matrix.rows, most_row_threads * most_thread_rows);
  const int thread_rows = groups_of(rows, most_row_threads);
  const int row_threads = groups_of(rows, thread_rows);
  Blocking blocking{row_threads, std::min(most_column_threads, budget.threads / row_threads), thread_rows,
                    thread_columns, 0};
  const int room = (budget.shared_bytes / number_bytes - blocking.columns()) / (blocking.rows() + blocking.columns());
  blocking.depth = even_part(matrix.length, std::max(1, room));
  return blocking;
}

std::unique_ptr<BasisAction> make_blocked_action(GpuDevice& device, const BasisTask& task) {
  const DenseMatrix matrix = task.dense_matrix();
  const Blocking blocking = choose_blocking(matrix, device.info(), task.number_bytes());
  const StageSource source{{"kernels/gpu/staged/batched_dense.h"},
                           fmt::format("BatchedDense<{}, {}, {}, {}, {}, {}, {}, {}>::multiply", task.number_type(),
                                       matrix.rows, matrix.length, blocking.row_threads, blocking.column_threads,
                                       blocking.thread_rows, blocking.thread_columns, blocking.depth),
                           {"Batch"},
                           blocking.threads(),
                           blocking.shared_size() * task.number_bytes()};
  return std::make_unique<KernelAction>(device, source, upload(device, matrix.entries, task.term.precision),
                                        blocking.columns(), groups_of(matrix.rows, blocking.rows()));
}

class GemmAction final : public BasisAction {
 public:
  GemmAction(GpuDevice& device, std::shared_ptr<Blas> blas, const DenseMatrix& matrix, Precision precision)
      : blas_(std::move(blas)),
        precision_(precision),
        rows_(matrix.rows),
        length_(matrix.length),
        table_(upload(device, matrix.entries, precision)) {}

  /// On one column, since a library returns from an empty product before it looks for a kernel.
  void load() override {
    const auto in = Array<std::byte>::zeros(table_.device(), Index{length_} * bytes_of(precision_));
    Array<std::byte> out(table_.device(), Index{rows_} * bytes_of(precision_));
    apply(in.data(), out.data(), 1, nullptr);
  }

  void apply(const void* in, void* out, int columns, void* /*workspace*/) override {
    blas_->multiply(precision_, rows_, length_, {in, out, table_.data(), columns});
  }

 private:
  std::shared_ptr<Blas> blas_;
  Precision precision_;
  int rows_;
  int length_;
  Array<std::byte> table_;
};

std::unique_ptr<BasisAction> make_magma_action(const std::shared_ptr<GpuDevice>& device, const BasisTask& task,
                                               int gemm_nodes, const Announce& announce) {
  if (task.is_factorised()) return make_batched_tensor_action(*device, task);
  if (!task.basis.tensor && task.basis.nodes >= gemm_nodes)
    if (auto blas = find_blas(device, announce))
      return std::make_unique<GemmAction>(*device, std::move(blas), task.dense_matrix(), task.term.precision);
  return make_blocked_action(*device, task);
}

}  // namespace
}  // namespace staged

Strategy magma_strategy(std::shared_ptr<GpuDevice> device, Announce announce) {
  const int gemm_nodes = staged::count_from_environment("LOBATTO_GEMM_NODES").value_or(staged::default_gemm_nodes);
  staged::MakeAction make_action = [device, gemm_nodes, announce = std::move(announce)](GpuDevice& /*same*/,
                                                                                        const staged::BasisTask& task) {
    return staged::make_magma_action(device, task, gemm_nodes, announce);
  };
  return staged::pipeline_strategy(std::move(device), "magma", std::move(make_action));
}

}  // namespace lobatto
