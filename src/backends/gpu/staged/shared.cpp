#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backends/fused/source_text.h"
#include "backends/gpu/staged/pipeline.h"
#include "backends/gpu/staged/strategies.h"
#include "backends/gpu/staged/tables.h"
#include "basis/series.h"

namespace lobatto {
namespace staged {
namespace {

/// As kernel parameters, the tables would spill AMD's scalar registers.
std::string table_definitions(const BasisTask& task) {
  const Basis& basis = task.basis;
  const bool collocates = task.tensor_field().collocates();
  if (collocates && task.term.usage == Usage::once)
    throw KernelFailure("the collocated gradient needs an element's own tables");
  std::vector<double> derivatives = basis.derivatives;
  if (collocates)
    derivatives = task.term.points ? series_derivatives(basis.points) : collocated_derivatives(task.term.rule.factor);
  return fmt::format("using Real = {};\n", task.number_type()) +
         table_definition("LOBATTO_TABLE", "values", basis.values) +
         table_definition("LOBATTO_TABLE", "derivatives", derivatives);
}

std::unique_ptr<BasisAction> make_tensor_action(GpuDevice& device, const BasisTask& task) {
  const TensorField field = task.tensor_field();
  const int column_bytes = field.tiles() * field.tile_size() * task.number_bytes();
  const int columns = block_budget(device.info()).columns(field.threads(), column_bytes);
  const StageSource source{
      {"kernels/gpu/staged/shared_tensor.h"},
      "with_tables",
      {"Batch"},
      columns * field.threads(),
      columns * column_bytes,
      tensor_registers,
      table_definitions(task) +
          fmt::format("LOBATTO_HD void with_tables(const Batch& batch) {{ {}::{}(batch, {{values, derivatives}}); }}\n",
                      task.tensor_kernels("SharedTensor", columns), task.direction())};
  return std::make_unique<KernelAction>(device, source, Array<std::byte>{}, columns);
}

std::unique_ptr<BasisAction> make_dense_action(GpuDevice& device, const BasisTask& task) {
  constexpr int largest_group = 8;
  const DenseMatrix matrix = task.dense_matrix();
  const BlockBudget budget = block_budget(device.info());
  const int column_bytes = (matrix.length | 1) * task.number_bytes();
  const int room = std::max(1, budget.shared_bytes / column_bytes);
  // Groups shrink until there are enough of them to give most threads a row.
  const int wanted_groups = std::max(1, budget.threads / matrix.rows);
  const int group_size = std::clamp(room / wanted_groups, 1, largest_group);
  const int groups = std::min(wanted_groups, room / group_size);
  const int threads = groups_of(groups * matrix.rows, groups_of(groups * matrix.rows, budget.threads));
  const StageSource source{{"kernels/gpu/staged/shared_dense.h"},
                           fmt::format("multiply_columns<{}, {}, {}, {}, {}, {}>", task.number_type(), matrix.rows,
                                       matrix.length, groups, group_size, threads),
                           {"Batch"},
                           threads,
                           groups * group_size * column_bytes};
  return std::make_unique<KernelAction>(device, source, upload(device, matrix.entries, task.term.precision),
                                        groups * group_size);
}

std::unique_ptr<BasisAction> make_shared_action(GpuDevice& device, const BasisTask& task) {
  return task.is_factorised() ? make_tensor_action(device, task) : make_dense_action(device, task);
}

}  // namespace
}  // namespace staged

Strategy shared_strategy(std::shared_ptr<GpuDevice> device) {
  return staged::pipeline_strategy(std::move(device), "shared", staged::make_shared_action);
}

}  // namespace lobatto
