#include "backends/gpu/gen_dense.h"

#include <fmt/core.h>

#include "backends/fused/dense_cells.h"
#include "backends/fused/dense_source.h"
#include "backends/gpu/occupancy.h"
#include "backends/table_bytes.h"

namespace lobatto {
namespace {

/// Either kernel whose threads share cells, and its blocks.
struct Plan {
  const char* family = nullptr;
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

/// NVIDIA's other cards that have the instruction run it at a small fraction of their FP32 rate.
std::optional<MatrixCores> fp64_matrix_cores(const GpuInfo& gpu) {
  const std::string& name = gpu.architecture;
  if (name == "sm_80" || name == "sm_90" || name == "sm_100") return MatrixCores::nvidia;
  if (name == "gfx90a" || name == "gfx942") return MatrixCores::amd;
  return std::nullopt;
}

std::optional<MmaBlock> mma_block_for(const TermSpec& spec, const GpuInfo& gpu) {
  const auto cores = fp64_matrix_cores(gpu);
  const auto block = cores && !spec.law.interprets ? choose_mma_block(spec, *cores) : std::nullopt;
  if (!block) return std::nullopt;
  const int bytes = mma_shared_bytes(spec, *block);
  return bytes <= gpu.max_shared_bytes && !leaves_simds_idle(gpu, {block->threads(), bytes}) ? block : std::nullopt;
}

FusedKernel kernel_of(const Plan& plan) {
  const std::string entry = fmt::format(R"(LOBATTO_RESIDENT_KERNEL({}, {})
fused_dense(const TermArguments arguments, const TheLaw law, const {}* tables) {{
  Kernel::run({}(arguments), arguments, law, tables);
}}
)",
                                        plan.threads, plan.resident_blocks, type_of(plan.table_precision), plan.team);
  return {.family = plan.family,
          .name = "fused_dense",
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
  return {"small cells", "fused_cells", kernel.source + entry, {}, kernel.cells, kernel.cells, kernel.shared_bytes};
}

}  // namespace

FusedKernel gpu_dense_kernel(const TermSpec& spec, const GpuInfo& gpu) {
  if (const auto kernel = cell_kernel_for(spec); kernel && kernel->shared_bytes <= gpu.max_shared_bytes &&
                                                 !leaves_simds_idle(gpu, {kernel->cells, kernel->shared_bytes}))
    return kernel_of(*kernel);
  if (const auto block = mma_block_for(spec, gpu)) return gpu_mma_kernel(spec, *block);

  constexpr int threads = 128;
  const DenseLayout layout = gpu_dense_layout(spec, threads, gpu.max_shared_bytes);
  const Plan plan{.family = "dense",
                  .source = dense_kernel_source(spec, layout, "kernels/gpu/team.h"),
                  .table_precision = spec.precision,
                  .team = team_of(layout.cells, threads, true),
                  .cells = layout.cells,
                  .threads = threads,
                  .shared_bytes = layout.size * bytes_of(spec.precision)};
  return kernel_of(plan);
}

FusedKernel gpu_mma_kernel(const TermSpec& spec, const MmaBlock& block) {
  const Plan plan{.family = "matrix cores",
                  .source = dense_mma_source(spec, block),
                  .team = "MmaTeam<" + team_of(block.cells, block.threads(), block.shares > 1) + ">",
                  .cells = block.cells,
                  .threads = block.threads(),
                  .resident_blocks = multiprocessor_registers / block.registers / block.threads(),
                  .shared_bytes = mma_shared_bytes(spec, block)};
  FusedKernel kernel = kernel_of(plan);
  kernel.merges = mma_merged_outputs(spec);
  return kernel;
}

}  // namespace lobatto
