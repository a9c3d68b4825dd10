#include "backends/choice/open_backend.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "backends/check/first_use.h"
#include "backends/choice/runtimes.h"
#include "backends/cpu/host_device.h"
#include "backends/cpu/host_fused.h"
#include "backends/cpu/host_staged.h"
#include "backends/cpu/host_toolchain.h"
#include "backends/gpu/gen.h"
#include "backends/gpu/staged/strategies.h"
#include "base/error.h"
#include "base/node.h"
#include "base/process.h"

namespace lobatto {
namespace {

struct Choice {
  std::string family;  ///< auto, cpu, gpu, cuda or hip
  std::string strategy;
};

Choice parse(const std::string& name) {
  std::string text = name;
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (text.starts_with("/gpu/cuda") || text.starts_with("/gpu/hip")) text.erase(0, 4);
  if (text.starts_with("/cpu/self")) text = text.starts_with("/cpu/self/ref") ? "cpu/ref" : "cpu";
  if (text.starts_with('/')) text.erase(0, 1);

  const std::size_t slash = text.find('/');
  Choice choice{text.substr(0, slash), slash == std::string::npos ? "" : text.substr(slash + 1)};
  const auto is_among = [](const std::string& word, std::initializer_list<const char*> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
  };
  if (is_among(text, {"auto", "cpu", "cpu/ref"}) || (is_among(choice.family, {"gpu", "cuda", "hip"}) &&
                                                     is_among(choice.strategy, {"", "gen", "shared", "magma", "ref"})))
    return choice;
  throw input_error({}, fmt::format("there is no backend named '{}'", name),
                    "Use auto, cpu, cpu/ref, or one of gpu/, cuda/ and hip/ followed by gen, shared, magma or ref.");
}

/// On a tensor rule, the fused kernels need bases that are products of lines.
bool may_fuse(const TermSpec& spec) {
  return spec.points || !spec.rule.tensor || std::ranges::none_of(spec.inputs, [](const FieldSpec& field) {
           return field.basis && !field.basis->tensor && !field.basis->edge_lines;
         });
}

std::unique_ptr<Backend> open_reference(const Communicator& communicator) {
  const Chain chain = [](const TermSpec&) { return std::vector{host_reference_strategy()}; };
  return std::make_unique<Backend>(Backend::Parts{"cpu/ref", make_host_device(), nullptr, 0, chain}, communicator);
}

std::unique_ptr<Backend> open_cpu(const Communicator& communicator) {
  const HostCompiler chosen = choose_host_compiler(communicator);
  auto toolchain = make_host_toolchain(chosen);
  std::shared_ptr<Compiler> compiler;
  if (communicator.all(toolchain != nullptr)) compiler = std::make_shared<Compiler>(std::move(toolchain), communicator);
  const int vector_bytes = host_vector_bytes();
  const Chain chain = [=](const TermSpec& spec) {
    std::vector strategies{host_staged_strategy(vector_bytes)};
    if (compiler && spec.usage == Usage::repeated && may_fuse(spec) && !(spec.points && spec.points->are_few))
      strategies.insert(strategies.begin(), host_fused_strategy(compiler, vector_bytes));
    return strategies;
  };
  auto backend =
      std::make_unique<Backend>(Backend::Parts{"cpu", make_host_device(), compiler, vector_bytes, chain}, communicator);
  if (!compiler)
    backend->record_fallback(
        "no C++ compiler was found, so slower prebuilt kernels run; install g++ or set LOBATTO_CXX");
  else if (chosen.is_too_old)
    backend->record_fallback(
        fmt::format("{} rejects the options that tune kernels, so they are slower; load g++ 8 or later, or clang++",
                    chosen.command.front()));
  return backend;
}

/// In FP64 on tetrahedra of degree 8, the vendor's GEMM was measured to be a third faster than the fused kernel.
bool gemm_beats_fusion(const TermSpec& spec) {
  constexpr int least_nodes = 165;
  return !spec.rule.tensor && spec.precision == Precision::fp64 &&
         std::any_of(spec.inputs.begin(), spec.inputs.end(), [](const FieldSpec& field) {
           return field.basis && field.basis->nodes >= least_nodes && !field.basis->is_collocated();
         });
}

/// The strategy "auto" is gen, but for the terms on which magma is faster.
std::unique_ptr<Backend> open_on(Vendor vendor, const std::string& asked, const Communicator& communicator) {
  const std::string strategy = asked == "auto" ? "gen" : asked;
  const std::shared_ptr<GpuDevice> device = open_gpu(vendor, communicator);
  const auto shapes = strategy == "gen" ? std::make_shared<BlockShapes>(device->info(), communicator) : nullptr;
  const auto owner = std::make_shared<Backend*>();  // of the chain, once it is made
  const Announce announce = [owner](const std::string& reason) { (*owner)->record_fallback(reason); };
  const Chain chain = [=](const TermSpec& spec) {
    std::vector<Strategy> strategies;
    if (spec.usage == Usage::repeated) {
      if (strategy == "gen" && may_fuse(spec) && !(asked == "auto" && gemm_beats_fusion(spec)))
        strategies.push_back(gen_strategy(device, shapes));
      if (strategy == "shared" || (strategy == "gen" && spec.rule.tensor))
        strategies.push_back(shared_strategy(device));
      if (strategy == "magma" || (strategy == "gen" && !spec.rule.tensor))
        strategies.push_back(magma_strategy(device, announce));
    }
    strategies.push_back(ref_strategy(device));
    return strategies;
  };
  const std::string name = fmt::format("{}/{}", vendor == Vendor::cuda ? "cuda" : "hip", strategy);
  auto backend = std::make_unique<Backend>(Backend::Parts{name,
                                                          device,
                                                          {device, &device->compiler()},
                                                          0,
                                                          checked_on_first_use(chain, device, communicator),
                                                          shapes,
                                                          [device] { release_staged_scratch(device); }},
                                           communicator);
  *owner = backend.get();
  return backend;
}

void add_absence(std::string& absences, const char* family, const GpuRuntime& runtime) {
  absences += fmt::format("{}{}: {}", absences.empty() ? "" : "; ", family, runtime.absence);
}

bool slurm_gave_gpus() {
  const std::string_view count = variable_text("SLURM_GPUS_ON_NODE");
  return !count.empty() && count != "0";
}

/// A machine with no sign of a GPU gets the CPU without a word.
std::unique_ptr<Backend> open_fastest(const Communicator& communicator) {
  std::string absences;
  bool has_runtime = false;
  for (const auto& [vendor, family] : gpu_vendors) {
    const GpuRuntime runtime = agreed_runtime(vendor, communicator);
    if (runtime.absence.empty()) return open_on(vendor, "auto", communicator);
    has_runtime = has_runtime || runtime.is_installed;
    add_absence(absences, family, runtime);
  }
  auto backend = open_cpu(communicator);
  if (has_runtime || communicator.any(slurm_gave_gpus()))
    backend->record_fallback(
        fmt::format("the CPU runs instead of the GPU ({}); if that is meant, say --backend cpu", absences));
  return backend;
}

}  // namespace

bool means_gpu(const std::string& name, const Communicator& communicator) {
  if (const Choice choice = parse(name); choice.family != "auto") return choice.family != "cpu";
  return std::any_of(std::begin(gpu_vendors), std::end(gpu_vendors),
                     [&](const auto& vendor) { return agreed_runtime(vendor.first, communicator).absence.empty(); });
}

std::future<void> start_device(const std::string& name, const Communicator& communicator) {
  const std::string wanted = parse(name).family;
  if (wanted == "cpu") return std::async(std::launch::deferred, [] {});
  // NVIDIA's driver makes 8 work queues, and each costs 20 ms to open and close. Streams that share one still run side
  // by side; only MPI's own copies need more.
  if (communicator.size() == 1) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  return std::async(std::launch::async | std::launch::deferred, [wanted, place = rank_on_node(communicator)] {
    for (const auto& [vendor, family] : gpu_vendors)
      if ((wanted == "auto" || wanted == "gpu" || wanted == family) && start_gpu(vendor, place)) return;
  });
}

std::unique_ptr<Backend> open_backend(const std::string& name, const Communicator& communicator) {
  const Choice choice = parse(name);
  if (choice.family == "auto") return open_fastest(communicator);
  if (choice.family == "cpu") return choice.strategy == "ref" ? open_reference(communicator) : open_cpu(communicator);

  std::string absences;
  for (const auto& [vendor, family] : gpu_vendors) {
    if (choice.family != "gpu" && choice.family != family) continue;
    const GpuRuntime runtime = agreed_runtime(vendor, communicator);
    if (runtime.absence.empty())
      return open_on(vendor, choice.strategy.empty() ? "auto" : choice.strategy, communicator);
    add_absence(absences, family, runtime);
  }
  throw resource_error(fmt::format("the backend '{}' needs a GPU, and none can be used ({})", name, absences),
                       "Run on a node with a GPU and its driver, or use --backend cpu.");
}

}  // namespace lobatto
