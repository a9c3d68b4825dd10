#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/case/staged_case.h"
#include "model/earlier/fields_from_runs.h"
#include "model/model.h"
#include "results/recorder.h"
#include "run/earlier_fields.h"

namespace lobatto {

/// One stage, from its binding to the mesh to its solution. It holds nothing on the device. All but the accessors is
/// collective, and throws on every rank.
class StageRun {
 public:
  /// Binds the model, and checks the reports and the output. The stage, the mesh and the folder must outlive this.
  StageRun(const CaseStage& stage, const Mesh& mesh, Summary summary, const OutputFolder& folder);
  StageRun(const StageRun&) = delete;
  StageRun& operator=(const StageRun&) = delete;
  ~StageRun();

  /// Notes that its expressions name a field of `source`, which must outlive this. Throws an Error if the mesh has no
  /// such field.
  void take_field(const EarlierField& field, const StageRun& source);
  /// Call it once those stages have their solutions. The model is bound anew, since it was checked with stand-ins.
  void receive_fields();

  /// Solves it, and stages all its results but the summary. Returns why there is no answer, if there is none. The last
  /// solution of a series is a copy, and so is kept only on request.
  std::optional<Error> solve(Backend& backend, bool keeps_solution);

  /// In place of solve(), takes the answers of an earlier start of the run.
  void restore(Solution solution, const std::string& summary_text, Backend& backend);

  const Model& model() const { return *model_; }
  /// The final solution, once the stage has been solved or restored.
  const std::optional<Solution>& solution() const { return solution_; }
  Job& job() { return job_; }
  Summary& summary() { return summary_; }
  const Summary& summary() const { return summary_; }

 private:
  struct TakenField {
    EarlierField field;
    const StageRun* source;
  };

  void bind();

  Summary summary_;
  Job job_;
  std::optional<FieldsFromRuns> fields_from_runs_;
  std::unique_ptr<Model> model_;
  std::optional<Recorder> recorder_;  ///< until the stage ends
  std::optional<Solution> solution_;
  std::vector<TakenField> taken_;
};

}  // namespace lobatto
