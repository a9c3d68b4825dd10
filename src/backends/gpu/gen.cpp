#include "backends/gpu/gen.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backends/fused/tensor_source.h"

namespace lobatto {
namespace {

int round_up(int count, int multiple) { return (count + multiple - 1) / multiple * multiple; }

/// The cells that fill a block of about 128 threads best, within the shared memory that leaves room for other blocks.
int default_cells(const TermSpec& spec, const GpuInfo& gpu) {
  const int lines = law_lines(spec);
  const int affordable =
      std::min(gpu.max_shared_bytes, 48 << 10) / (packed_layout(spec, 1).size * bytes_of(spec.precision) + 16);
  int best = 1;
  double best_score = 0;
  for (int cells = 1; cells <= affordable && cells * lines <= 256; ++cells) {
    const int threads = round_up(cells * lines, gpu.warp_size);
    const double score = 1.0 * cells * lines / threads - std::abs(threads - 128) / 1500.0;
    if (score <= best_score) continue;
    best = cells;
    best_score = score;
  }
  return best;
}

class GenTensor final : public TermKernels {
 public:
  GenTensor(const TermSpec& spec, std::shared_ptr<GpuDevice> device)
      : device_(std::move(device)), law_(spec.law.parameters) {
    const GpuInfo& gpu = device_->info();
    const BlockShape shape = spec.block_shape.value_or(BlockShape{default_cells(spec, gpu), 1, false});
    cells_ = shape.cells;
    threads_ = std::min(round_up(cells_ * law_lines(spec), gpu.warp_size), gpu.max_threads);
    const TensorLayout layout = padded_layout(spec, cells_, gpu.max_shared_bytes / bytes_of(spec.precision));
    shared_bytes_ = layout.size * bytes_of(spec.precision);
    if (shared_bytes_ > gpu.max_shared_bytes)
      throw KernelFailure(fmt::format("a block needs {} bytes of shared memory, and the GPU has {}", shared_bytes_,
                                      gpu.max_shared_bytes));
    build_ = device_->compiler().request(
        tensor_kernel_source(spec, layout, "kernels/gpu/team.h") +
        fmt::format(
            R"(LOBATTO_RESIDENT_KERNEL({0}, {1}) fused_tensor(const TermArguments arguments, const TheLaw law) {{
  Kernel::run(GpuTeam<Real, {2}, {0}, {3}>(arguments), arguments, law);
}}
)",
            threads_, shape.resident_blocks, cells_, shape.prefetches));
  }

  void load() override {
    kernel_ = device_->load(*build_, "fused_tensor", threads_, shared_bytes_);
    const TermArguments no_cells;
    device_->launch(kernel_, 1, {&no_cells, law_.data()});
  }

  void apply(const TermArguments& arguments, const void* law) override {
    device_->launch(kernel_, (arguments.end_cell - arguments.first_cell + cells_ - 1) / cells_, {&arguments, law});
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

Strategy gen_strategy(std::shared_ptr<GpuDevice> device) {
  const std::string name = device->info().vendor == Vendor::cuda ? "cuda/gen" : "hip/gen";
  return {name,
          [device = std::move(device)](const TermSpec& spec) { return std::make_unique<GenTensor>(spec, device); }};
}

}  // namespace lobatto
