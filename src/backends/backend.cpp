#include "backends/backend.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"

namespace lobatto {

Term::Term(Backend& backend, TermSpec spec, std::vector<Strategy> chain)
    : backend_(&backend), spec_(std::move(spec)), chain_(std::move(chain)) {
  start();
}

void Term::start() {
  failure_.clear();
  try {
    kernels_ = chain_[chosen_].make(spec_);
  } catch (const KernelFailure& failure) {
    failure_ = failure.what();
  }
}

void Term::load() {
  try {
    if (failure_.empty()) kernels_->load();
  } catch (const KernelFailure& failure) {
    failure_ = failure.what();
  }
}

void Term::fall_back() {
  const std::string failed = chain_[chosen_].name;
  if (++chosen_ == chain_.size())
    throw resource_error(fmt::format("{} cannot run {}: {}", failed, spec_.name, failure_),
                         "Check the GPU's compiler library, or run with --backend cpu.");
  backend_->record_fallback(
      fmt::format("{} runs on {} instead of {}: {}", spec_.name, chain_[chosen_].name, failed, failure_));
  start();
}

const std::string& Term::strategy() {
  if (!ready_) backend_->prepare();
  return chain_[chosen_].name;
}

void Term::apply(const TermArguments& arguments) {
  if (!ready_) backend_->prepare();
  if (arguments.first_cell >= arguments.end_cell) return;
  if (spec_.first_pass) spec_.first_pass(arguments);
  kernels_->apply(arguments, spec_.law.parameters.data());
}

Backend::Backend(Parts parts, const Communicator& communicator)
    : parts_(std::move(parts)), communicator_(communicator) {}

int Backend::lanes(Precision precision) const { return std::max(1, parts_.vector_bytes / bytes_of(precision)); }

std::shared_ptr<Term> Backend::make_term(TermSpec spec) {
  spec.has_slots = needs_ordered_sums();
  std::vector<Strategy> chain = parts_.chain(spec);
  std::shared_ptr<Term> term(new Term(*this, std::move(spec), std::move(chain)));
  pending_.push_back(term);
  return term;
}

void Backend::prepare() {
  std::vector<std::shared_ptr<Term>> unsettled;
  for (const auto& pending : std::exchange(pending_, {}))
    if (auto term = pending.lock()) unsettled.push_back(std::move(term));

  do {
    if (parts_.compiler) parts_.compiler->finish();
    std::vector<int> first_failed_rank;
    for (const auto& term : unsettled) {
      term->load();
      first_failed_rank.push_back(term->failure_.empty() ? communicator_.size() : communicator_.rank());
    }
    communicator_.reduce(std::span(first_failed_rank), MPI_MIN);
    for (std::size_t i = 0; i < unsettled.size(); ++i) {
      Term& term = *unsettled[i];
      term.ready_ = first_failed_rank[i] == communicator_.size();
      if (term.ready_) continue;
      communicator_.broadcast(term.failure_, first_failed_rank[i]);
      term.fall_back();
    }
    std::erase_if(unsettled, [](const auto& term) { return term->ready_; });
  } while (!unsettled.empty());
}

void Backend::record_fallback(const std::string& reason) {
  if (std::find(fallbacks_.begin(), fallbacks_.end(), reason) != fallbacks_.end()) return;
  fallbacks_.push_back(reason);
  log::notice(reason);
}

}  // namespace lobatto
