#include "backends/gpu/loops.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "kernels/gpu/loop_shape.h"

namespace lobatto {
namespace {

using kernels::loop_threads;

/// Several times what fits at once, so that the multiprocessors finish together.
constexpr int blocks_for_a_multiprocessor = 32;

/// Such as loop_3_Dot, for people who read profiles.
std::string name_of(const LoopKind& kind, std::size_t number) {
  const std::string qualified = kind.type.substr(0, kind.type.find('<'));
  return fmt::format("loop_{}_{}", number, qualified.substr(qualified.rfind(':') + 1));
}

std::string definition_of(const LoopKind& kind, const std::string& name) {
  const char* parameters = kind.sums > 0 ? ", double* totals, SumScratch scratch" : "";
  const char* call = kind.sums > 0 ? "sum_loop(count, body, totals, scratch)" : "stride_over(count, body)";
  return fmt::format("LOBATTO_KERNEL(loop_threads) {}(Index count, const {} body{}) {{ {}; }}\n", name, kind.type,
                     parameters, call);
}

int blocks_for(Index count, int most) {
  return static_cast<int>(std::clamp<Index>((count + loop_threads - 1) / loop_threads, 1, most));
}

}  // namespace

GpuLoops::GpuLoops(GpuDevice& device)
    : device_(&device),
      loops_(loop_kinds().size()),
      most_blocks_(device.info().multiprocessors * blocks_for_a_multiprocessor) {
  std::map<std::string, std::vector<int>> kinds_by_header;
  for (int kind = 0; kind < std::ssize(loops_); ++kind) kinds_by_header[loop_kinds()[kind].header].push_back(kind);
  for (auto& [header, kinds] : kinds_by_header) request_module(header, std::move(kinds));
}

void GpuLoops::request_module(const std::string& header, std::vector<int> kinds) {
  // Sorted, so that the source does not depend on the order in which the program was linked.
  const auto& all = loop_kinds();
  std::sort(kinds.begin(), kinds.end(),
            [&](int a, int b) { return std::tie(all[a].type, all[a].sums) < std::tie(all[b].type, all[b].sums); });
  std::string source =
      fmt::format("#include \"kernels/gpu/loops.h\"\n#include \"{}\"\nusing namespace lobatto::kernels;\n", header);
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    Loop& loop = loops_[kinds[i]];
    loop.name = name_of(all[kinds[i]], i);
    loop.sums = all[kinds[i]].sums;
    most_sums_ = std::max(most_sums_, loop.sums);
    source += definition_of(all[kinds[i]], loop.name);
  }
  const auto build = device_->compiler().request(source);
  for (const int kind : kinds) loops_[kind].build = build;
}

GpuLoops::Scratch& GpuLoops::current_scratch() {
  Scratch& scratch = scratch_[device_->stream_slot()];
  if (!scratch.arrived.data()) {
    scratch.partials = Array<double>(*device_, Index{most_sums_} * kernels::max_sum_blocks);
    scratch.arrived = Array<unsigned>::zeros(*device_, 1);
  }
  return scratch;
}

void GpuLoops::launch(int kind, Index count, const void* body, double* totals) {
  Loop& loop = loops_[kind];
  if (loop.sums == 0 && count <= 0) return;
  if (!loop.kernel.function) {
    const int shared_bytes = loop.sums > 0 ? kernels::sum_shared_bytes(loop.sums) : 0;
    loop.kernel = device_->load(*loop.build, loop.name, loop_threads, shared_bytes);
  }
  if (loop.sums == 0) return device_->launch(loop.kernel, blocks_for(count, most_blocks_), {&count, body});
  Scratch& scratch = current_scratch();
  const kernels::SumScratch meeting{scratch.partials.data(), scratch.arrived.data()};
  device_->launch(loop.kernel, blocks_for(count, kernels::max_sum_blocks), {&count, body, &totals, &meeting});
}

}  // namespace lobatto
