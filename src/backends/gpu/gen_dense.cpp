#include "backends/gpu/gen_dense.h"

#include <fmt/core.h>

#include <utility>

#include "backends/array.h"
#include "backends/fused/dense_source.h"

namespace lobatto {
namespace {

/// A kernel, and its blocks.
struct Plan {
  DenseSource source;
  Precision table_precision = Precision::fp64;
  BlockShape shape;
  int threads = 0;
  int shared_bytes = 0;
};

Plan portable_plan(const TermSpec& spec, const GpuInfo& gpu) {
  const int threads = 128;
  const DenseLayout layout = gpu_dense_layout(spec, threads, gpu.max_shared_bytes);
  return {dense_kernel_source(spec, layout, "kernels/gpu/team.h"),
          spec.precision,
          {layout.cells, 1, true},
          threads,
          layout.size * bytes_of(spec.precision)};
}

class GenDense final : public TermKernels {
 public:
  GenDense(const TermSpec& spec, const Plan& plan, std::shared_ptr<GpuDevice> device)
      : device_(std::move(device)),
        law_(spec.law.parameters),
        tables_(*device_, bytes_in(plan.table_precision, plan.source.tables)),
        cells_(plan.shape.cells),
        kernel_{nullptr, plan.threads, plan.shared_bytes},
        build_(device_->compiler().request(plan.source.text + fmt::format(R"(LOBATTO_RESIDENT_KERNEL({0}, {1})
fused_dense(const TermArguments arguments, const TheLaw law, const {4}* tables) {{
  Kernel::run(GpuTeam<Real, {2}, {0}, {3}>(arguments), arguments, law, tables);
}}
)",
                                                                          plan.threads, plan.shape.resident_blocks,
                                                                          cells_, plan.shape.prefetches,
                                                                          type_of(plan.table_precision)))) {}

  void load() override {
    kernel_ = device_->load(*build_, "fused_dense", kernel_.threads, kernel_.shared_bytes);
    launch(1, {}, law_.data());
  }

  void apply(const TermArguments& arguments, const void* law) override {
    launch(groups_of(arguments.end_cell - arguments.first_cell, cells_), arguments, law);
  }

 private:
  void launch(int blocks, const TermArguments& arguments, const void* law) {
    const std::byte* tables = tables_.data();
    device_->launch(kernel_, blocks, {&arguments, law, &tables});
  }

  std::shared_ptr<GpuDevice> device_;
  std::vector<std::byte> law_;
  Array<std::byte> tables_;
  int cells_;
  GpuKernel kernel_;
  std::shared_ptr<const Build> build_;
};

}  // namespace

std::unique_ptr<TermKernels> make_gen_dense(const TermSpec& spec, std::shared_ptr<GpuDevice> device) {
  const Plan plan = portable_plan(spec, device->info());
  return std::make_unique<GenDense>(spec, plan, std::move(device));
}

}  // namespace lobatto
