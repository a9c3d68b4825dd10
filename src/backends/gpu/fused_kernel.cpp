#include "backends/gpu/fused_kernel.h"

#include <utility>

#include "backends/grouping.h"

namespace lobatto {

FusedTerm::FusedTerm(const TermSpec& spec, const FusedKernel& kernel, std::shared_ptr<GpuDevice> device)
    : device_(std::move(device)),
      family_(kernel.family),
      name_(kernel.name),
      law_(spec.law.parameters),
      tables_(*device_, kernel.tables),
      cells_(kernel.cells),
      merges_(kernel.merges),
      kernel_{nullptr, kernel.threads, kernel.shared_bytes},
      build_(device_->compiler().request((spec.has_slots ? slots_prelude : "") + kernel.source)) {}

void FusedTerm::load() {
  kernel_ = device_->load(*build_, name_, kernel_.threads, kernel_.shared_bytes);
  launch(1, {}, law_.data());
}

void FusedTerm::apply(const TermArguments& arguments, const void* law) {
  launch(groups_of(arguments.end_cell - arguments.first_cell, cells_), arguments, law);
}

MergingBlock FusedTerm::merging_block(std::size_t output) const {
  return !merges_.empty() && merges_[output] ? MergingBlock{cells_, kernel_.threads} : MergingBlock{};
}

void FusedTerm::launch(int blocks, const TermArguments& arguments, const void* law) {
  const std::byte* tables = tables_.data();
  device_->launch(kernel_, blocks, {&arguments, law, &tables});
}

}  // namespace lobatto
