#include "backends/points/fused_points.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backends/cpu/host_toolchain.h"
#include "backends/gpu/staged/tables.h"
#include "backends/grouping.h"
#include "backends/points/point_source.h"
#include "backends/table_bytes.h"
#include "kernels/points/record.h"

namespace lobatto {
namespace {

/// A block waits for its fullest batch, so it takes few: enough to keep most threads of 64, or else of 128, at work.
int crews_of_a_block(int threads, int crew_bytes, const GpuInfo& gpu) {
  const int fill = 64 / threads * threads >= 48 ? 64 : 128;
  return std::max(1, std::min(fill / threads, gpu.max_shared_bytes / 4 / crew_bytes));
}

class GpuFusedPoints final : public TermKernels {
 public:
  GpuFusedPoints(const TermSpec& spec, std::shared_ptr<GpuDevice> device)
      : device_(std::move(device)), law_(spec.law.parameters) {
    const GpuInfo& gpu = device_->info();
    const PointKernelSource source = point_kernel_source(spec, "kernels/points/fused_gpu.h");
    const int number_bytes = bytes_of(spec.precision);
    kernels::PointRecord record{spec.rule.dimension, 0, source.output_length, source.has_output_slopes,
                                16 / number_bytes};
    for (const FieldType& output : spec.law.outputs) record.outputs += output.width();
    const int crew_threads = std::max(4, source.lines);  // four neighbours fill a 32-byte sector
    const int round = std::min(crew_threads, record.has_slopes ? 32 : 64);
    const int crew_size = record.padded(source.spare + std::max(source.spare_size, round * record.size()));
    crews_ = crews_of_a_block(crew_threads, crew_size * number_bytes, gpu);
    threads_ = crews_ * crew_threads;
    shared_bytes_ = crews_ * crew_size * number_bytes;
    if (shared_bytes_ > gpu.max_shared_bytes)
      throw KernelFailure(fmt::format("a block needs {} bytes of shared memory, and the GPU has {}", shared_bytes_,
                                      gpu.max_shared_bytes));
    tables_ = staged::upload(*device_, source.tables, spec.precision);
    build_ = device_->compiler().request(source.text + fmt::format(R"(LOBATTO_RESIDENT_KERNEL({}, 1)
fused_points(const TermArguments arguments, const TheLaw law, const Real* tables) {{
  GpuPointCrew<Kernel, {}, {}, {}, {}, {}, {}>::run(arguments, law, {});
}}
)",
                                                                   threads_, crews_, crew_threads, round, crew_size,
                                                                   record.length, record.has_slopes,
                                                                   spec.rule.tensor ? "line_tables" : "tables"));
  }

  void load() override {
    kernel_ = device_->load(*build_, "fused_points", threads_, shared_bytes_);
    launch(1, {}, law_.data());
  }

  void apply(const TermArguments& arguments, const void* law) override {
    launch(groups_of(arguments.end_cell - arguments.first_cell, crews_), arguments, law);
  }

 private:
  void launch(int blocks, const TermArguments& arguments, const void* law) {
    const void* tables = tables_.data();
    device_->launch(kernel_, blocks, {&arguments, law, &tables});
  }

  std::shared_ptr<GpuDevice> device_;
  std::vector<std::byte> law_;
  Array<std::byte> tables_;
  int crews_ = 1;
  int threads_ = 0;
  int shared_bytes_ = 0;
  std::shared_ptr<const Build> build_;
  GpuKernel kernel_;
};

class HostFusedPoints final : public TermKernels {
 public:
  HostFusedPoints(const TermSpec& spec, Compiler& compiler, int vector_bytes) {
    const PointKernelSource source = point_kernel_source(spec, "kernels/points/fused_cpu.h");
    const int number_bytes = bytes_of(spec.precision);
    scratch_.resize(groups_of(Index{source.spare + source.spare_size} * number_bytes, sizeof(Aligned)));
    sums_.resize(groups_of(Index{source.spare} * vector_bytes, sizeof(Aligned)));
    tables_ = bytes_in(spec.precision, source.tables);
    build_ = compiler.request(source.text +
                              fmt::format(R"(using Crew = CpuPointCrew<Kernel, {}>;
extern "C" void apply(const TermArguments& arguments, const void* law, const void* tables, void* scratch, void* sums) {{
  Crew::run(arguments, law, {}, static_cast<Real*>(scratch), static_cast<Crew::Number*>(sums));
}}
)",
                                          vector_bytes / number_bytes,
                                          spec.rule.tensor ? "line_tables" : "static_cast<const Real*>(tables)"));
  }

  void load() override { function_ = reinterpret_cast<Function>(host_function(*build_, "apply")); }

  void apply(const TermArguments& arguments, const void* law) override {
    function_(arguments, law, tables_.data(), scratch_.data(), sums_.data());
  }

 private:
  using Function = void (*)(const TermArguments&, const void*, const void*, void*, void*);
  struct alignas(64) Aligned {
    std::array<std::byte, 64> bytes;
  };

  std::shared_ptr<const Build> build_;
  Function function_ = nullptr;
  std::vector<std::byte> tables_;
  std::vector<Aligned> scratch_;
  std::vector<Aligned> sums_;
};

}  // namespace

std::unique_ptr<TermKernels> make_gpu_fused_points(const TermSpec& spec, std::shared_ptr<GpuDevice> device) {
  return std::make_unique<GpuFusedPoints>(spec, std::move(device));
}

std::unique_ptr<TermKernels> make_host_fused_points(const TermSpec& spec, Compiler& compiler, int vector_bytes) {
  return std::make_unique<HostFusedPoints>(spec, compiler, vector_bytes);
}

}  // namespace lobatto
