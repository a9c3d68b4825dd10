#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "estimate/stage_estimator.h"
#include "results/observer.h"
#include "results/restart/checkpoints.h"
#include "run/stage/handover.h"

namespace lobatto {

/// Passes an analysis' progress on to the log, the summary, the output folder and checkpoints.
class RunObserver final : public Observer {
 public:
  /// All must outlive this. `last_solution`, unless it is null, gets a copy of the last step's solution.
  RunObserver(Job& job, Recorder& recorder, StageEstimator& estimator, Handover& handover,
              std::optional<Solution>* last_solution)
      : job_(&job), recorder_(&recorder), estimator_(&estimator), handover_(&handover), last_solution_(last_solution) {}

  void note_unknowns(std::int64_t count, const std::shared_ptr<const Space>& space) override;
  std::vector<Array<double>> guesses(Dofs& dofs) override;
  std::optional<State> begin_steps(const Dofs& dofs, State empty_state, Totals& totals) override;
  bool reads_step(int number, bool is_last) const override { return recorder_->reads_step(number, is_last); }
  bool reads_inner_steps() const override;
  void see_inner_step(const Solution& solution, bool is_at_break) override;
  void note_eigenvalues(std::span<const double> values) override;
  std::optional<Error> record_step(const Step& step) override;

 private:
  Job* job_;
  Recorder* recorder_;
  StageEstimator* estimator_;
  Handover* handover_;
  std::optional<Solution>* last_solution_;
  std::optional<Checkpoints> checkpoints_;
};

}  // namespace lobatto
