#include "backends/check/first_use.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "backends/check/comparison.h"
#include "backends/check/verdicts.h"
#include "backends/gpu/fused_kernel.h"

namespace lobatto {
namespace {

std::string family_of(const TermSpec& spec, const std::string& strategy, const TermKernels& kernels) {
  const auto* fused = dynamic_cast<const FusedTerm*>(&kernels);
  const char* cells = spec.points ? "points" : spec.rule.tensor ? "tensor" : "dense";
  return fmt::format("{} {} {}", strategy, fused ? fused->family() : cells, type_of(spec.precision));
}

/// Tells a term's kernels from all others of their family.
std::string identity_of(const TermSpec& spec, const TermKernels& kernels) {
  if (const auto* fused = dynamic_cast<const FusedTerm*>(&kernels)) return fused->binary_key();
  std::string text = fmt::format("{} {} {}", spec.law.type, spec.rule.dimension, spec.rule.size());
  for (const auto* fields : {&spec.inputs, &spec.outputs})
    for (const FieldSpec& field : *fields)
      if (field.basis) text += fmt::format(" {} {}", field.basis->cell_nodes(), field.is_oriented);
  return text;
}

/// Kernels that are compiling, and what they must give.
struct Examination {
  TermSpec spec;
  std::shared_ptr<TermKernels> kernels;
  ReferenceComparison comparison{spec};
};

class Examiner : public std::enable_shared_from_this<Examiner> {
 public:
  Examiner(std::shared_ptr<GpuDevice> device, const Communicator& communicator)
      : device_(std::move(device)), verdicts_(kind_of_card(*device_), communicator) {}

  std::unique_ptr<TermKernels> make(const Strategy& strategy, const TermSpec& spec);

  /// Throws KernelFailure if the kernels differ from the reference.
  void require_agreement(const std::string& name, Precision precision, const Examination* examination) {
    const double tolerance = ReferenceComparison::tolerance(precision);
    if (!verdicts_.find(name)) {
      examination->kernels->load();
      const double found = examination->comparison.difference(*device_, 1, [&](const TermArguments& arguments) {
        examination->kernels->apply(arguments, examination->spec.law.parameters.data());
      });
      verdicts_.record(name, found, found <= tolerance);
    }
    if (const double difference = verdicts_.find(name).value_or(0); difference > tolerance)
      throw KernelFailure(
          fmt::format("on the {}, its kernel differs from the plain reference by {:.1e}; please send us the report of "
                      "`lobatto doctor --validate`",
                      device_->info().name, difference));
  }

 private:
  static std::string kind_of_card(GpuDevice& device) {
    const GpuInfo& gpu = device.info();
    return fmt::format("{}, {}, {}", gpu.name, gpu.architecture, gpu.driver);
  }

  std::shared_ptr<GpuDevice> device_;
  Verdicts verdicts_;
  std::map<std::string, std::weak_ptr<const Examination>> pending_;  ///< terms that need the same one share it
};

/// Kernels that are not used before their examination.
class ExaminedKernels final : public TermKernels {
 public:
  ExaminedKernels(std::shared_ptr<TermKernels> kernels, std::function<void()> examine)
      : kernels_(std::move(kernels)), examine_(std::move(examine)) {}

  void load() override {
    kernels_->load();
    if (examine_) std::exchange(examine_, nullptr)();
  }
  void apply(const TermArguments& arguments, const void* law) override { kernels_->apply(arguments, law); }
  MergingBlock merging_block(std::size_t output) const override { return kernels_->merging_block(output); }

 private:
  std::shared_ptr<TermKernels> kernels_;
  std::function<void()> examine_;
};

std::unique_ptr<TermKernels> Examiner::make(const Strategy& strategy, const TermSpec& spec) {
  std::unique_ptr<TermKernels> made = strategy.make(spec);
  const bool checks_own = takes_any_numbers(spec.law);
  const std::string name = family_of(spec, strategy.name, *made) + (checks_own ? identity_of(spec, *made) : "");
  if (verdicts_.find(name)) {
    require_agreement(name, spec.precision, nullptr);
    return made;
  }
  const std::shared_ptr<TermKernels> kernels = std::move(made);
  std::shared_ptr<const Examination> examination = pending_[name].lock();
  if (!examination && checks_own) examination = std::make_shared<Examination>(Examination{spec, kernels});
  if (!examination || !examination->comparison.is_finite()) {
    const TermSpec twin = with_mixture_law(spec);
    examination = std::make_shared<Examination>(Examination{twin, strategy.make(twin)});
  }
  pending_[name] = examination;
  return std::make_unique<ExaminedKernels>(kernels, [self = shared_from_this(), name, examination] {
    self->require_agreement(name, examination->spec.precision, examination.get());
  });
}

}  // namespace

Chain checked_on_first_use(Chain chain, const std::shared_ptr<GpuDevice>& device, const Communicator& communicator) {
  return [chain = std::move(chain), examiner = std::make_shared<Examiner>(device, communicator)](const TermSpec& spec) {
    std::vector<Strategy> strategies = chain(spec);
    for (Strategy& strategy : strategies)
      strategy.make = [examiner, plain = strategy](const TermSpec& term) { return examiner->make(plain, term); };
    return strategies;
  };
}

}  // namespace lobatto
