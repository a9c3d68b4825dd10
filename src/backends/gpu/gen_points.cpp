#include "backends/gpu/gen_points.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/fused/point_source.h"
#include "backends/table_bytes.h"
#include "kernels/points/record.h"

namespace lobatto {
namespace {

/// A block waits for its fullest batch, so it takes few: enough to keep most threads of 64, or else of 128, at work.
int crews_of_a_block(int threads, int crew_bytes, const GpuInfo& gpu) {
  const int fill = 64 / threads * threads >= 48 ? 64 : 128;
  return std::max(1, std::min(fill / threads, gpu.max_shared_bytes / 4 / crew_bytes));
}

}  // namespace

FusedKernel gpu_point_kernel(const TermSpec& spec, const GpuInfo& gpu) {
  const PointKernelSource source = point_kernel_source(spec, "kernels/points/fused_gpu.h");
  const int number_bytes = bytes_of(spec.precision);
  kernels::PointRecord record{spec.rule.dimension, 0, source.output_length, source.has_output_slopes,
                              16 / number_bytes};
  for (const FieldType& output : spec.law.outputs) record.outputs += output.width();
  const int crew_threads = std::max(4, source.lines);  // four neighbours fill a 32-byte sector
  const int round = std::min(crew_threads, record.has_slopes ? 32 : 64);
  const int crew_size = record.padded(source.spare + std::max(source.spare_size, round * record.size()));
  const int crews = crews_of_a_block(crew_threads, crew_size * number_bytes, gpu);
  const int threads = crews * crew_threads;
  const int shared_bytes = crews * crew_size * number_bytes;
  const std::string entry = fmt::format(R"(LOBATTO_RESIDENT_KERNEL({}, 1)
fused_points(const TermArguments arguments, const TheLaw law, const Real* tables) {{
  GpuPointCrew<Kernel, {}, {}, {}, {}, {}, {}>::run(arguments, law, {});
}}
)",
                                        threads, crews, crew_threads, round, crew_size, record.length,
                                        record.has_slopes, spec.rule.tensor ? "line_tables" : "tables");
  return {.family = "points",
          .name = "fused_points",
          .source = source.text + entry,
          .tables = bytes_in(spec.precision, source.tables),
          .cells = crews,
          .threads = threads,
          .shared_bytes = shared_bytes};
}

}  // namespace lobatto
