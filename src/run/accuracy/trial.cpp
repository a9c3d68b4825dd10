#include "run/accuracy/trial.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

void collect_given_fields(const Value& value, GivenFields& slots) {
  if (value.meaning)
    for (const auto& slot : value.meaning->given_fields())
      if (std::ranges::count(slots, slot) == 0) slots.push_back(slot);
  for (const Value& child : value.children) collect_given_fields(child, slots);
}

}  // namespace

class Trial::Loan {
 public:
  explicit Loan(Trial& trial) : trial_(&trial) {
    if (!trial.has_files()) silence_.emplace();
    exchange();
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { exchange(); }

 private:
  void exchange() const {
    for (std::size_t i = 0; i < trial_->slots_.size(); ++i) std::swap(trial_->slots_[i]->values, trial_->values_[i]);
  }

  Trial* trial_;
  std::optional<log::Silence> silence_;
};

Trial::Trial(std::vector<CaseStage> stages, const Mesh& mesh, std::vector<const OutputFolder*> folders)
    : folders_(std::move(folders)), transcripts_(stages.size()) {
  for (CaseStage& stage : stages) {
    collect_given_fields(stage.input.document, slots_);
    if (has_files()) continue;
    stage.input.output = {};
    stage.input.exact.clear();
  }
  values_.resize(slots_.size());
  const Loan loan(*this);
  std::vector<ReportValue> reports;
  try {
    for (std::size_t index = 0; index < stages.size(); ++index)
      in_stage(stages[index].name, [&] { bind(std::span(stages).first(index + 1), mesh, reports); });
  } catch (...) {
    stages_.clear();  // during the loan, since stages empty their slots
    throw;
  }
}

/// Binds the last of `stages`.
void Trial::bind(std::span<const CaseStage> stages, const Mesh& mesh, std::vector<ReportValue>& reports) {
  const std::size_t index = stages_.size();
  const log::Recording recording(transcripts_[index]);
  const Case& input = stages[index].input;
  Summary blank;
  blank.mesh = {mesh.dimension, global_cell_count(mesh), 0, mesh.is_axisymmetric};
  blank.degree = input.degree.value;
  StageRun& run = stages_.emplace_back(stages[index], mesh, blank, has_files() ? folders_[index] : nullptr);
  run.job().earlier_reports = reports;
  check_report_formulas(input, mesh, run.model().observables(), reports);
  for (const EarlierField& field : earlier_fields_in(input, stages.first(index)))
    run.take_field(field, stages_[field.stage]);
}

Trial::~Trial() {
  const Loan loan(*this);
  stages_.clear();
}

std::optional<Error> Trial::solve(Backend& backend) {
  const Loan loan(*this);
  for (std::size_t index = 0; index < stages_.size(); ++index) {
    const log::Recording recording(transcripts_[index]);
    StageRun& run = stages_[index];
    const std::optional<Error> failure = in_stage(run.stage().name, [&] {
      run.receive_fields();
      for (std::size_t earlier = 0; earlier < index; ++earlier) run.receive_reports(stages_[earlier]);
      return run.solve(backend, /*keeps_solution=*/index + 1 < stages_.size());
    });
    if (failure) return error_in_stage(run.stage().name, *failure);
    run.complete_estimates();
  }
  return std::nullopt;
}

void Trial::discard_files() {
  if (!has_files()) return;
  for (StageRun& run : stages_) run.discard_files();
}

std::deque<StageRun> Trial::release() {
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i]->values = std::move(values_[i]);
  slots_.clear();
  return std::exchange(stages_, {});
}

}  // namespace lobatto
