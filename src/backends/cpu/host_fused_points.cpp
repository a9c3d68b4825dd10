#include "backends/cpu/host_fused_points.h"

#include <fmt/core.h>

#include <array>

#include "backends/cpu/host_toolchain.h"
#include "backends/device.h"
#include "backends/fused/point_source.h"
#include "backends/grouping.h"
#include "backends/table_bytes.h"

namespace lobatto {
namespace {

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
extern "C" [[gnu::flatten]]
void apply(const TermArguments& arguments, const void* law, const void* tables, void* scratch, void* sums) {{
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

std::unique_ptr<TermKernels> make_host_fused_points(const TermSpec& spec, Compiler& compiler, int vector_bytes) {
  return std::make_unique<HostFusedPoints>(spec, compiler, vector_bytes);
}

}  // namespace lobatto
