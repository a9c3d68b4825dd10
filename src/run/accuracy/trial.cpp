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
  explicit Loan(Trial& trial) : trial_(&trial) { exchange(); }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { exchange(); }

 private:
  void exchange() const {
    for (std::size_t i = 0; i < trial_->slots_.size(); ++i) std::swap(trial_->slots_[i]->values, trial_->values_[i]);
  }

  Trial* trial_;
  log::Silence silence_;
};

Trial::Trial(std::vector<CaseStage> stages, const Mesh& mesh) {
  for (CaseStage& stage : stages) {
    collect_given_fields(stage.input.document, slots_);
    stage.input.output = {};
    stage.input.exact.clear();
  }
  values_.resize(slots_.size());
  const Loan loan(*this);
  Summary blank;
  blank.mesh = {mesh.dimension, global_cell_count(mesh), 0, mesh.is_axisymmetric};
  std::vector<ReportValue> reports;
  try {
    for (std::size_t index = 0; index < stages.size(); ++index) {
      const Case& input = stages[index].input;
      blank.degree = input.degree.value;
      StageRun& run = stages_.emplace_back(stages[index], mesh, blank, nullptr);
      run.job().earlier_reports = reports;
      check_report_formulas(input, mesh, run.model().observables(), reports);
      for (const EarlierField& field : earlier_fields_in(input, std::span(stages).first(index)))
        run.take_field(field, stages_[field.stage]);
    }
  } catch (...) {
    stages_.clear();  // during the loan, since stages empty their slots
    throw;
  }
}

Trial::~Trial() {
  const Loan loan(*this);
  stages_.clear();
}

std::optional<Error> Trial::solve(Backend& backend) {
  const Loan loan(*this);
  for (std::size_t index = 0; index < stages_.size(); ++index) {
    StageRun& run = stages_[index];
    run.receive_fields();
    for (std::size_t earlier = 0; earlier < index; ++earlier) run.receive_reports(stages_[earlier]);
    if (const std::optional<Error> failure = run.solve(backend, /*keeps_solution=*/index + 1 < stages_.size()))
      return error_in_stage(run.stage().name, *failure);
    run.complete_estimates();
  }
  return std::nullopt;
}

}  // namespace lobatto
