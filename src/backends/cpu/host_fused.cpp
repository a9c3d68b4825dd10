#include "backends/cpu/host_fused.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "backends/cpu/host_toolchain.h"
#include "backends/fused/tensor_source.h"

namespace lobatto {
namespace {

class HostFused final : public TermKernels {
 public:
  HostFused(const TermSpec& spec, Compiler& compiler, int vector_bytes) {
    const TensorLayout layout = packed_layout(spec, 1);
    scratch_.resize(static_cast<std::size_t>(layout.size) * vector_bytes / sizeof(CacheLine) + 1);
    build_ = compiler.request(
        tensor_kernel_source(spec, layout, "kernels/cpu/team.h") +
        fmt::format(R"(extern "C" void apply(const TermArguments& arguments, const void* law, void* scratch) {{
  run_on_cpu<Kernel, Real, {}>(arguments, law, scratch);
}}
)",
                    vector_bytes / bytes_of(spec.precision)));
  }

  void load() override { function_ = reinterpret_cast<Function>(host_function(*build_, "apply")); }

  void apply(const TermArguments& arguments, const void* law) override { function_(arguments, law, scratch_.data()); }

 private:
  using Function = void (*)(const TermArguments&, const void*, void*);
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  std::shared_ptr<const Build> build_;
  Function function_ = nullptr;
  std::vector<CacheLine> scratch_;
};

}  // namespace

Strategy host_fused_strategy(std::shared_ptr<Compiler> compiler, int vector_bytes) {
  return {"cpu", [compiler = std::move(compiler), vector_bytes](const TermSpec& spec) {
            return std::make_unique<HostFused>(spec, *compiler, vector_bytes);
          }};
}

}  // namespace lobatto
