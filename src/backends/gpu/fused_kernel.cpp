#include "backends/gpu/fused_kernel.h"

#include <utility>

#include "backends/array.h"
#include "backends/grouping.h"

namespace lobatto {
namespace {

class FusedTerm final : public TermKernels {
 public:
  FusedTerm(const TermSpec& spec, const FusedKernel& kernel, std::shared_ptr<GpuDevice> device)
      : device_(std::move(device)),
        name_(kernel.name),
        law_(spec.law.parameters),
        tables_(*device_, kernel.tables),
        cells_(kernel.cells),
        merges_(kernel.merges),
        kernel_{nullptr, kernel.threads, kernel.shared_bytes},
        build_(device_->compiler().request((spec.has_slots ? slots_prelude : "") + kernel.source)) {}

  void load() override {
    kernel_ = device_->load(*build_, name_, kernel_.threads, kernel_.shared_bytes);
    launch(1, {}, law_.data());
  }

  void apply(const TermArguments& arguments, const void* law) override {
    launch(groups_of(arguments.end_cell - arguments.first_cell, cells_), arguments, law);
  }

  MergingBlock merging_block(std::size_t output) const override {
    return !merges_.empty() && merges_[output] ? MergingBlock{cells_, kernel_.threads} : MergingBlock{};
  }

 private:
  void launch(int blocks, const TermArguments& arguments, const void* law) {
    const std::byte* tables = tables_.data();
    device_->launch(kernel_, blocks, {&arguments, law, &tables});
  }

  std::shared_ptr<GpuDevice> device_;
  std::string name_;
  std::vector<std::byte> law_;
  Array<std::byte> tables_;
  int cells_;
  std::vector<bool> merges_;
  GpuKernel kernel_;
  std::shared_ptr<const Build> build_;
};

}  // namespace

std::unique_ptr<TermKernels> make_fused_term(const TermSpec& spec, const FusedKernel& kernel,
                                             std::shared_ptr<GpuDevice> device) {
  return std::make_unique<FusedTerm>(spec, kernel, std::move(device));
}

}  // namespace lobatto
