#include "backends/gpu/gen.h"

#include <fmt/core.h>

#include <utility>

#include "backends/fused/column_source.h"
#include "backends/fused/tensor_source.h"
#include "backends/gpu/gen_dense.h"
#include "backends/gpu/gen_points.h"
#include "backends/grouping.h"

namespace lobatto {
namespace {

/// Source text that defines `Kernel`, and the size of its scratch in numbers.
std::pair<std::string, int> tensor_kernel_for(const TermSpec& spec, const BlockShape& shape, int max_size) {
  constexpr std::string_view team = "kernels/gpu/tensor_team.h";
  if (shape.method == TensorMethod::lines) {
    const TensorLayout layout = padded_layout(spec, shape.cells, max_size);
    return {tensor_kernel_source(spec, layout, team, shape.separates_components), layout.size};
  }
  const ColumnLayout layout =
      padded_column_layout(spec, shape.cells, shape.method == TensorMethod::columns_and_planes, max_size);
  return {column_kernel_source(spec, layout, team), layout.size};
}

class GenTensor final : public TermKernels {
 public:
  GenTensor(const TermSpec& spec, std::shared_ptr<GpuDevice> device, const BlockShapes& shapes)
      : device_(std::move(device)), law_(spec.law.parameters) {
    const GpuInfo& gpu = device_->info();
    const BlockShape shape = spec.block_shape ? *spec.block_shape : shapes.choose(spec);
    cells_ = shape.cells;
    threads_ = shapes.threads(spec, shape);
    const int room = (gpu.max_shared_bytes + reserved_shared_bytes) / shape.resident_blocks - reserved_shared_bytes;
    const int number_bytes = bytes_of(spec.precision);
    const int staged = shape.stages_point_data ? staged_bytes(spec, cells_) : 0;
    const auto [kernel, size] = tensor_kernel_for(spec, shape, (room - staged) / number_bytes);
    const int staging = staged > 0 ? round_up(size, 4) : -1;
    shared_bytes_ = staged > 0 ? staging * number_bytes + staged : size * number_bytes;
    if (shared_bytes_ > gpu.max_shared_bytes)
      throw KernelFailure(fmt::format("a block needs {} bytes of shared memory, and the GPU has {}", shared_bytes_,
                                      gpu.max_shared_bytes));
    build_ = device_->compiler().request(
        (spec.has_slots ? slots_prelude : "") + kernel +
        fmt::format(
            R"(LOBATTO_RESIDENT_KERNEL({0}, {1}) fused_tensor(const TermArguments arguments, const TheLaw law) {{
  Kernel::run(GpuTensorTeam<Real, {2}, {0}, {3}, {4}>(arguments), arguments, law);
}}
)",
            threads_, shape.resident_blocks, cells_,
            shape.prefetches ? gpu.multiprocessors * shape.resident_blocks * cells_ : 0, staging));
  }

  void load() override {
    kernel_ = device_->load(*build_, "fused_tensor", threads_, shared_bytes_);
    const TermArguments no_cells;
    device_->launch(kernel_, 1, {&no_cells, law_.data()});
  }

  void apply(const TermArguments& arguments, const void* law) override {
    device_->launch(kernel_, groups_of(arguments.end_cell - arguments.first_cell, cells_), {&arguments, law});
  }

 private:
  std::shared_ptr<GpuDevice> device_;
  std::vector<std::byte> law_;
  int cells_ = 1;
  int threads_ = 0;
  int shared_bytes_ = 0;
  std::shared_ptr<const Build> build_;
  GpuKernel kernel_;
};

}  // namespace

Strategy gen_strategy(std::shared_ptr<GpuDevice> device, std::shared_ptr<const BlockShapes> shapes) {
  const std::string name = device->info().vendor == Vendor::cuda ? "cuda/gen" : "hip/gen";
  return {name, [device = std::move(device), shapes = std::move(shapes)](const TermSpec& spec) {
            if (spec.points) return make_gpu_fused_points(spec, device);
            return spec.rule.tensor ? std::make_unique<GenTensor>(spec, device, *shapes) : make_gen_dense(spec, device);
          }};
}

}  // namespace lobatto
