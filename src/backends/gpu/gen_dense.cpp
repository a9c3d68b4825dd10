#include "backends/gpu/gen_dense.h"

#include <fmt/core.h>

#include <utility>

#include "backends/fused/dense_cells.h"
#include "backends/fused/dense_source.h"
#include "backends/gpu/fused_kernel.h"
#include "backends/table_bytes.h"

namespace lobatto {
namespace {

/// Either kernel whose threads share cells, and its blocks.
struct Plan {
  DenseSource source;
  Precision table_precision = Precision::fp64;
  std::string team;
  int cells = 0;
  int threads = 0;
  int resident_blocks = 1;
  int shared_bytes = 0;
};

std::string team_of(int cells, int threads, bool prefetches) {
  return fmt::format("GpuTeam<Real, {}, {}, {}>", cells, threads, prefetches);
}

/// The other cards that have the instruction run it at a small fraction of their FP32 rate.
bool has_fp64_matrix_cores(const GpuInfo& gpu) {
  return gpu.architecture == "sm_80" || gpu.architecture == "sm_90" || gpu.architecture == "sm_100";
}

FusedKernel kernel_of(const Plan& plan) {
  const std::string entry = fmt::format(R"(LOBATTO_RESIDENT_KERNEL({}, {})
fused_dense(const TermArguments arguments, const TheLaw law, const {}* tables) {{
  Kernel::run({}(arguments), arguments, law, tables);
}}
)",
                                        plan.threads, plan.resident_blocks, type_of(plan.table_precision), plan.team);
  return {.name = "fused_dense",
          .source = plan.source.text + entry,
          .tables = bytes_in(plan.table_precision, plan.source.tables),
          .cells = plan.cells,
          .threads = plan.threads,
          .shared_bytes = plan.shared_bytes};
}

FusedKernel kernel_of(const CellKernel& kernel) {
  const std::string entry = fmt::format(R"(LOBATTO_KERNEL({})
fused_cells(const TermArguments arguments, const TheLaw law, const void*) {{
  Kernel::run(Team(arguments), arguments, law, matrices);
}}
)",
                                        kernel.cells);
  return {"fused_cells", kernel.source + entry, {}, kernel.cells, kernel.cells, kernel.shared_bytes};
}

}  // namespace

std::unique_ptr<TermKernels> make_gen_dense(const TermSpec& spec, std::shared_ptr<GpuDevice> device) {
  const GpuInfo& gpu = device->info();
  if (const auto kernel = cell_kernel_for(spec); kernel && kernel->shared_bytes <= gpu.max_shared_bytes)
    return make_fused_term(spec, kernel_of(*kernel), std::move(device));
  if (const auto block = choose_mma_block(spec); block && !spec.law.interprets && has_fp64_matrix_cores(gpu) &&
                                                 mma_shared_bytes(spec, *block) <= gpu.max_shared_bytes)
    return make_gen_mma(spec, *block, std::move(device));

  constexpr int threads = 128;
  const DenseLayout layout = gpu_dense_layout(spec, threads, gpu.max_shared_bytes);
  const Plan plan{.source = dense_kernel_source(spec, layout, "kernels/gpu/team.h"),
                  .table_precision = spec.precision,
                  .team = team_of(layout.cells, threads, true),
                  .cells = layout.cells,
                  .threads = threads,
                  .shared_bytes = layout.size * bytes_of(spec.precision)};
  return make_fused_term(spec, kernel_of(plan), std::move(device));
}

std::unique_ptr<TermKernels> make_gen_mma(const TermSpec& spec, const MmaBlock& block,
                                          std::shared_ptr<GpuDevice> device) {
  const Plan plan{.source = dense_mma_source(spec, block),
                  .team = "MmaTeam<" + team_of(block.cells, block.threads(), block.shares > 1) + ">",
                  .cells = block.cells,
                  .threads = block.threads(),
                  .resident_blocks = multiprocessor_registers / block.registers / block.threads(),
                  .shared_bytes = mma_shared_bytes(spec, block)};
  FusedKernel kernel = kernel_of(plan);
  kernel.merges = mma_merged_outputs(spec);
  return make_fused_term(spec, kernel, std::move(device));
}

}  // namespace lobatto
