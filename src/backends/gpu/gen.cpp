#include "backends/gpu/gen.h"

#include <fmt/core.h>

#include <utility>

#include "backends/fused/column_source.h"
#include "backends/fused/tensor_source.h"
#include "backends/gpu/gen_dense.h"
#include "backends/gpu/gen_points.h"
#include "backends/gpu/occupancy.h"
#include "backends/grouping.h"

namespace lobatto {
namespace {

/// Source text that defines `Kernel`, and the size of its scratch in numbers.
std::pair<std::string, int> tensor_kernel_for(const TermSpec& spec, const BlockShape& shape, bool halves_lines,
                                              int max_size) {
  constexpr std::string_view team = "kernels/gpu/tensor_team.h";
  if (shape.method == TensorMethod::lines) {
    const TensorLayout layout = padded_layout(spec, shape.cells, max_size);
    return {tensor_kernel_source(spec, layout, team,
                                 shape.separates_components ? LineSharing::by_components
                                 : halves_lines             ? LineSharing::in_halves
                                                            : LineSharing::none),
            layout.size};
  }
  const ColumnLayout layout =
      padded_column_layout(spec, shape.cells, shape.method == TensorMethod::columns_and_planes, max_size);
  return {column_kernel_source(spec, layout, team), layout.size};
}

FusedKernel gpu_tensor_kernel(const TermSpec& spec, const GpuInfo& gpu, const BlockShapes& shapes) {
  const BlockShape shape = spec.block_shape ? *spec.block_shape : shapes.choose(spec);
  const int threads = shapes.threads(spec, shape);
  const bool halves_lines = shapes.halves_lines(spec, shape);
  const int number_bytes = bytes_of(spec.precision);
  const int staged = shape.stages_point_data ? staged_bytes(spec, shape.cells) : 0;
  const int room = shared_bytes_of_each(gpu, shape.resident_blocks) - staged;
  const auto [kernel, size] = tensor_kernel_for(spec, shape, halves_lines, room / number_bytes);
  const int staging = staged > 0 ? round_up(size, 4) : -1;
  const std::string entry =
      fmt::format(R"(LOBATTO_RESIDENT_KERNEL({0}, {1})
fused_tensor(const TermArguments arguments, const TheLaw law, const void*) {{
  Kernel::run(GpuTensorTeam<Real, {2}, {0}, {3}, {4}>(arguments), arguments, law);
}}
)",
                  threads, shape.resident_blocks, shape.cells,
                  shape.prefetches ? gpu.multiprocessors * shape.resident_blocks * shape.cells : 0, staging);
  return {.family = shape.method != TensorMethod::lines ? "columns"
                    : halves_lines                      ? "half lines"
                                                        : "lines",
          .name = "fused_tensor",
          .source = kernel + entry,
          .cells = shape.cells,
          .threads = threads,
          .shared_bytes = staged > 0 ? staging * number_bytes + staged : size * number_bytes};
}

}  // namespace

FusedKernel gen_kernel(const TermSpec& spec, const GpuInfo& gpu, const BlockShapes& shapes) {
  FusedKernel kernel = spec.points        ? gpu_point_kernel(spec, gpu)
                       : spec.rule.tensor ? gpu_tensor_kernel(spec, gpu, shapes)
                                          : gpu_dense_kernel(spec, gpu);
  if (kernel.shared_bytes > gpu.max_shared_bytes)
    throw KernelFailure(fmt::format("a block needs {} bytes of shared memory, and the GPU has {}", kernel.shared_bytes,
                                    gpu.max_shared_bytes));
  return kernel;
}

Strategy gen_strategy(std::shared_ptr<GpuDevice> device, std::shared_ptr<const BlockShapes> shapes) {
  const std::string name = device->info().vendor == Vendor::cuda ? "cuda/gen" : "hip/gen";
  return {name, [device = std::move(device), shapes = std::move(shapes)](const TermSpec& spec) {
            return std::make_unique<FusedTerm>(spec, gen_kernel(spec, device->info(), *shapes), device);
          }};
}

}  // namespace lobatto
