#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "estimate/stage_estimator.h"
#include "model/case/staged_case.h"
#include "model/earlier/fields_from_runs.h"
#include "model/model.h"
#include "results/recorder.h"
#include "run/stage/earlier_fields.h"
#include "run/stage/handover.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// One stage, from its binding to the mesh to its solution. It holds nothing on the device. All but the accessors is
/// collective, and throws on every rank.
class StageRun {
 public:
  /// Binds the model, and checks the reports and the output. The mesh and the folder must outlive this. Without a
  /// folder, it writes no files.
  StageRun(CaseStage stage, const Mesh& mesh, Summary summary, const OutputFolder* folder);
  StageRun(const StageRun&) = delete;
  StageRun& operator=(const StageRun&) = delete;
  ~StageRun();

  /// Notes that its expressions name a field of `source`, which must outlive this. Throws an Error if the mesh has no
  /// such field.
  void take_field(const EarlierField& field, StageRun& source);
  /// Call it once those stages have their solutions. The model is bound anew, since it was checked with stand-ins.
  void receive_fields();
  /// Takes the values of an earlier stage's reports, for its own derived ones.
  void receive_reports(StageRun& earlier);
  bool takes_fields() const { return !taken_.empty(); }

  /// Solves it, evaluates its reports and makes their quick estimates. Returns why there is no answer, if there is
  /// none. The last solution of a series is a copy, and so is kept only on request.
  std::optional<Error> solve(Backend& backend, bool keeps_solution);
  /// Adds the errors that follow from the others. Call it again whenever those have changed.
  void complete_estimates();
  /// Forgets any solution and its files, and binds the model at this degree.
  void set_degree(int degree);
  /// Removes the files that it has staged. It cannot be finished after that.
  void discard_files() { recorder_->discard(); }
  /// After the last solve(), prints the answers and stages all results but the summary. Returns any new failure, or
  /// else that of the solve.
  std::optional<Error> finish(std::optional<Error> failure);

  /// In place of those, takes the answers of an earlier start of the run.
  void restore(Solution solution, const std::string& summary_text, Backend& backend);

  /// At the present degree.
  const CaseStage& stage() const { return stage_; }
  const Case& input() const { return stage_.input; }
  const Mesh& mesh() const { return job_.mesh; }
  const Model& model() const { return *model_; }
  /// The final solution, once the stage has been solved or restored.
  const std::optional<Solution>& solution() const { return solution_; }
  /// As Evidence::whole.
  const ErrorEstimate& whole_error() const { return whole_error_; }
  /// Set it before solve().
  StageEstimator::Purpose& purpose() { return purpose_; }
  Handover& handover() { return handover_; }
  Job& job() { return job_; }
  Summary& summary() { return summary_; }
  const Summary& summary() const { return summary_; }

 private:
  struct TakenField {
    EarlierField field;
    const StageRun* source;
  };

  void bind();
  /// The relative error of the fields that it takes.
  double inherited_error() const;

  CaseStage stage_;
  Summary summary_;
  Job job_;
  std::optional<FieldsFromRuns> fields_from_runs_;
  std::unique_ptr<Model> model_;
  std::optional<Recorder> recorder_;  ///< until the stage ends
  std::optional<Solution> solution_;
  bool has_one_solution_ = false;  ///< its files are not written yet
  std::optional<SparseRows> matrix_;
  std::vector<TakenField> taken_;
  StageEstimator::Purpose purpose_;
  Handover handover_;
  ErrorEstimate whole_error_;
};

}  // namespace lobatto
