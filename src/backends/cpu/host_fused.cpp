#include "backends/cpu/host_fused.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backends/cpu/host_fused_points.h"
#include "backends/cpu/host_toolchain.h"
#include "backends/fused/column_source.h"
#include "backends/fused/dense_source.h"
#include "backends/fused/source_text.h"
#include "backends/fused/tensor_source.h"
#include "backends/table_bytes.h"

namespace lobatto {
namespace {

/// Source text that defines `Kernel`, the tables that it takes if any, and the size of its scratch in packs.
struct Plan {
  std::string source;
  std::vector<double> tables;
  int scratch_size = 0;
};

Plan plan_for(const TermSpec& spec, int vector_bytes) {
  constexpr std::string_view team = "kernels/cpu/team.h";
  if (suits_columns(spec)) {
    const int most_plane_nodes = vector_bytes == 64 ? 6 : 4;  // in 32 registers, or in 16
    const ColumnLayout layout = packed_column_layout(spec, 1, spec.inputs[0].basis->nodes <= most_plane_nodes);
    return {column_kernel_source(spec, layout, team), {}, layout.size};
  }
  if (spec.rule.tensor) {
    const TensorLayout layout = packed_layout(spec, 1);
    return {tensor_kernel_source(spec, layout, team, LineSharing::none), {}, layout.size};
  }
  const DenseLayout layout = cpu_dense_layout(spec, vector_bytes == 64 ? 24 : 12);  // of 32 registers, or of 16
  DenseSource source = dense_kernel_source(spec, layout, team);
  return {std::move(source.text), std::move(source.tables), layout.size};
}

/// A List of kernels::PackedField. Their numbers go into the scratch from `size` on, which grows by them.
std::string packed_fields(const std::vector<FieldType>& types, const std::vector<FieldSpec>& fields, int& size) {
  std::string list;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Basis* basis = fields[i].basis.get();
    const int nodes = basis ? basis->cell_nodes() : 0;
    list +=
        fmt::format("{}PackedField<{}, {}, {}, {}>", i == 0 ? "" : ", ", nodes, types[i].components,
                    basis && basis->edge_lines && !fields[i].has_gaps ? "Lookup::flips" : lookup_of(fields[i]), size);
    size += nodes * types[i].components;
  }
  return "List<" + list + ">";
}

class HostFused final : public TermKernels {
 public:
  HostFused(const TermSpec& spec, Compiler& compiler, int vector_bytes) {
    const Plan plan = plan_for(spec, vector_bytes);
    int inputs_end = plan.scratch_size;
    const std::string inputs = packed_fields(spec.law.inputs, spec.inputs, inputs_end);
    // A tensor kernel has read all its inputs before it writes.
    int outputs_end = spec.rule.tensor ? plan.scratch_size : inputs_end;
    const std::string outputs = packed_fields(spec.law.outputs, spec.outputs, outputs_end);
    scratch_.resize(static_cast<std::size_t>(std::max(inputs_end, outputs_end)) * vector_bytes / sizeof(CacheLine) + 1);
    tables_ = bytes_in(spec.precision, plan.tables);
    build_ = compiler.request(plan.source + fmt::format(R"(extern "C" [[gnu::flatten]]
void apply(const TermArguments& arguments, const void* law, void* scratch, const void* tables) {{
  run_on_cpu<Kernel, Real, {}, {}, {}>(arguments, law, scratch{});
}}
)",
                                                        vector_bytes / bytes_of(spec.precision), inputs, outputs,
                                                        tables_.empty() ? "" : ", static_cast<const Real*>(tables)"));
  }

  void load() override { function_ = reinterpret_cast<Function>(host_function(*build_, "apply")); }

  void apply(const TermArguments& arguments, const void* law) override {
    function_(arguments, law, scratch_.data(), tables_.data());
  }

 private:
  using Function = void (*)(const TermArguments&, const void*, void*, const void*);
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  std::shared_ptr<const Build> build_;
  Function function_ = nullptr;
  std::vector<CacheLine> scratch_;
  std::vector<std::byte> tables_;
};

}  // namespace

Strategy host_fused_strategy(std::shared_ptr<Compiler> compiler, int vector_bytes) {
  return {"cpu", [compiler = std::move(compiler), vector_bytes](const TermSpec& spec) -> std::unique_ptr<TermKernels> {
            if (spec.points) return make_host_fused_points(spec, *compiler, vector_bytes);
            return std::make_unique<HostFused>(spec, *compiler, vector_bytes);
          }};
}

}  // namespace lobatto
