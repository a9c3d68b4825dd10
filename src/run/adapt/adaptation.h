#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "run/accuracy/trial.h"
#include "run/adapt/planner.h"
#include "run/adapt/shortfall.h"

namespace lobatto {

/// Finds the mesh, the degrees and the steps at which a case has its `accuracy`, by passes that are ever finer. The
/// last pass becomes the run's own if it can; otherwise the run solves it again, and takes its errors from here. All
/// but the accessors is collective, and throws on every rank.
class Adaptation {
 public:
  /// Makes the passes. `folders` are those of all stages. The arguments must outlive this object, and this the stages
  /// that are bound to its mesh.
  Adaptation(const StagedCase& input, const Mesh& mesh, Backend& backend, std::vector<const OutputFolder*> folders);

  const Mesh& mesh() const { return present_.mesh(); }
  /// As the last pass has had them.
  const std::vector<CaseStage>& stages() const { return present_.stages(); }
  /// Later stages are solved as in any run.
  std::size_t adapted_count() const { return adapted_count_; }

  /// Whether it has given up, since the case's geometry must first be meshed more closely. Nothing else is then of use.
  bool needs_closer_mesh() const { return needs_closer_mesh_; }

  /// Whether release() has all stages, solved and with their files staged.
  bool has_solved_run() const { return pass_ != nullptr; }
  std::deque<StageRun> release() { return pass_->release(); }

  /// Solves the stage unless it comes from release(), and finishes it. Returns why it has no answer, or none that is
  /// accurate enough.
  std::optional<Error> finish(std::deque<StageRun>& stages, std::size_t index);

  /// Whether a solution that an earlier start has saved on this mesh can stand for a stage.
  bool accepts(std::size_t index, const Solution& saved) const;

  std::vector<AdaptationPass> whole_passes() const { return progress_.whole_passes(); }

 private:
  void announce() const;
  void make_passes();
  /// Returns why it has no answer.
  std::optional<Error> solve_pass(bool may_be_last);
  void drop_pass();
  void review(const Move& move);
  bool is_limited_by_meshing() const;
  /// What the pass that has just been solved, or has failed, has run into.
  Limit limit_met_by(const std::optional<Error>& failure) const;
  void end_with_earlier_pass(const Move& move);
  void give_up(const Error& failure);
  std::optional<NextPass> next_pass(const Move& last_move);
  void confirm_aside();
  void log_pass(int number);
  void judge();
  double room_within_max_dofs() const;
  void take_errors(StageRun& run, std::size_t index) const;

  const StagedCase* input_;
  Backend* backend_;
  std::vector<const OutputFolder*> folders_;  ///< none if no pass can be the run's own
  std::size_t adapted_count_;
  std::string why_uniform_;
  Discretization present_;
  CarriedSolutions guesses_;
  std::unique_ptr<Trial> pass_;
  Progress progress_;
  double room_ = 0;  ///< the factor by which the unknowns of the last pass might grow
  Limit limit_;
  std::vector<std::optional<Error>> shortfalls_;  ///< for each stage
  bool needs_closer_mesh_ = false;
  double seconds_of_other_passes_ = 0;
};

}  // namespace lobatto
