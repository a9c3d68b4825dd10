#include "run/case_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "io/output_file.h"
#include "mesh/cad/meshing.h"
#include "mesh/geometry/geometry.h"
#include "results/restart/checkpoint_folder.h"
#include "results/restart/identity.h"
#include "results/restart/saved_stage.h"
#include "results/stop_signal.h"
#include "run/accuracy/passes.h"
#include "run/adapt/adaptation.h"
#include "run/adapt/scope.h"
#include "run/case_mesh.h"
#include "run/stage/degree.h"
#include "run/stage/log.h"
#include "run/stage/summary.h"

namespace lobatto {
namespace {

/// Stages that have taken longer than this are saved at once, in case the job is killed. Quicker ones are saved only
/// along with a checkpoint, since writing them would be a noticeable part of their time.
constexpr double seconds_worth_saving = 10;

/// A solve finds values that are out of range on the device. Those of later stages are also looked for on the host
/// before the first solve, as a dry run does, if the mesh has so few cells for each rank that this takes no time.
constexpr std::int64_t most_cells_checked_early = 20'000;

bool asks_for_checkpoints(const CaseStage& stage) {
  return stage.input.checkpoint.every || stage.input.checkpoint.minutes;
}

}  // namespace

CaseRun::CaseRun(const StagedCase& input, const std::filesystem::path& output, const Communicator& communicator,
                 RunFlags flags)
    : input_(&input), communicator_(communicator), flags_(flags), folders_(input, output, communicator, flags) {}

CaseRun::~CaseRun() = default;

RunOutcome CaseRun::solve(Workspace& workspace, Stopwatch clock) {
  if (!adapted_stages(*input_).empty()) adapt(workspace);
  const bool is_solved = adaptation_ && adaptation_->has_solved_run();
  is_solved ? adopt_stages(workspace) : bind_stages(workspace);
  if (flags_.overwrite) folders_.take_over();
  bool may_restore = flags_.restart && !is_solved;
  for (std::size_t index = 0;; ++index) {
    const std::string& name = input_->stages[index].name;
    const bool is_last = index + 1 == stages_.size();
    if (input_->has_stages()) log::line("stage", fmt::format("{} of {}: {}", index + 1, stages_.size(), name));
    if (!is_solved) in_stage(name, [&] { hand_over_to(index); });
    may_restore = may_restore && !is_last && in_stage(name, [&] { return restore(index, workspace); });
    if (may_restore) continue;

    std::optional<Error> failure = in_stage(name, [&] { return solve_stage(index, workspace, clock); });
    if (failure) failure = error_in_stage(name, *failure);
    if (!input_->has_stages()) return {stages_[index].summary(), summaries_[index].json, failure};

    failure = deferring_shortfall(index, std::move(failure));
    RunOutcome outcome = outcome_after(index, failure);
    using Ending = RunFolders::Ending;
    folders_.publish_whole(outcome.summary_text, failure   ? Ending::failed
                                                 : is_last ? Ending::converged
                                                           : Ending::not_yet);
    in_stage(name, [&] { discard_needless_checkpoints(index, !failure); });
    if (failure || is_last) return outcome;
    if (const std::optional<Error> stop = is_solved ? std::nullopt : stop_if_asked(index)) {
      outcome = outcome_after(index, stop);
      folders_.publish_whole(outcome.summary_text, Ending::failed);
      return outcome;
    }
  }
}

std::optional<Error> CaseRun::deferring_shortfall(std::size_t index, std::optional<Error> failure) {
  if (!adaptation_ || (failure && stages_[index].summary().status != RunStatus::inaccurate)) return failure;
  if (!shortfall_) shortfall_ = std::move(failure);
  return index + 1 == stages_.size() ? shortfall_ : std::nullopt;
}

void CaseRun::adapt(Workspace& workspace) {
  std::vector<const OutputFolder*> folders;
  for (std::size_t index = 0; index < input_->stages.size(); ++index) folders.push_back(&folders_.of_stage(index));
  // Steps and stages stop at their next checkpoint, but the passes have none to wait for.
  const bool has_checkpoints = input_->stages.size() > 1 || input_->stages.front().input.has_steps;
  if (has_checkpoints) defer_termination(false);
  if (flags_.restart) log::line("restart", "passes have no checkpoints, so they are made again");
  adaptation_ = std::make_unique<Adaptation>(*input_, workspace.mesh(), workspace.backend(), folders);
  while (adaptation_->needs_closer_mesh()) {
    adaptation_.reset();
    log::line("accuracy", "the cells follow the curved walls too loosely, so the geometry is meshed again");
    ++input_->mesh().meshing->closeness;
    closer_mesh_ = load_case_mesh(mesh_user_of(*input_), input_->mesh(), communicator_).mesh;
    adaptation_ = std::make_unique<Adaptation>(*input_, *closer_mesh_, workspace.backend(), folders);
  }
  if (has_checkpoints) defer_termination(true);
}

void CaseRun::adopt_stages(Workspace& workspace) {
  stages_ = adaptation_->release();
  for (std::size_t index = 0; index < stages_.size(); ++index) {
    const CaseStage& stage = input_->stages[index];
    workspace.begin_summary(stages_[index].summary(), stages_[index].input(), adaptation_->mesh());
    if (input_->has_stages()) inputs_.push_back({&stage, point_file_digests(stage.input, communicator_)});
  }
}

void CaseRun::bind_stages(Workspace& workspace) {
  const Mesh& mesh = adaptation_ ? adaptation_->mesh() : workspace.mesh();
  std::vector<ReportValue> reports;
  for (const CaseStage& stage : input_->stages)
    in_stage(stage.name, [&] {
      const std::size_t index = stages_.size();
      const CaseStage& as_solved = adaptation_ ? adaptation_->stages()[index] : stage;
      Job& job = stages_.emplace_back(as_solved, mesh, Summary(), &folders_.of_stage(index)).job();
      workspace.begin_summary(job.summary, job.input, job.mesh);
      job.earlier_reports = reports;
      check_report_formulas(stage.input, job.mesh, stages_.back().model().observables(), reports);
      job.restart = flags_.restart;
      job.overwrite = flags_.overwrite;
      job.before_checkpoint = [this] { save_finished_stages(); };
      if (const int degree = degree_of_checkpoint(job).value_or(starting_degree(job.input, job.mesh));
          degree != job.input.degree.value)
        stages_.back().set_degree(degree);
      if (!input_->has_stages()) return;
      for (const EarlierField& field : earlier_fields_in(stage.input, std::span(input_->stages).first(index)))
        stages_.back().take_field(field, stages_[field.stage]);
      if (index > 0 && job.summary.mesh.cells <= most_cells_checked_early * communicator_.size())
        stages_.back().model().check_values(2);
      job.earlier_stages = identity_of_earlier(inputs_);
      inputs_.push_back({&stage, point_file_digests(stage.input, communicator_)});
      if (flags_.restart && stage.input.has_steps) check_checkpoint(index, mesh);
    });
}

/// Refuses a checkpoint that the stage could not go on from, before any stage has replaced its results.
void CaseRun::check_checkpoint(std::size_t index, const Mesh& mesh) {
  const std::filesystem::path& folder = folders_.of_stage(index).path();
  if (!communicator_.any(communicator_.is_root() && is_checkpoint_file(checkpoint_state_file(folder)))) return;
  const CheckpointFile file(checkpoint_state_file(folder), communicator_);
  const std::optional<std::string> change = changed_earlier_stage(file.entries(), std::span(inputs_).first(index));
  Job& job = stages_[index].job();
  if (!change) return require_same_case(file, mesh_fingerprint(mesh), job.input, inputs_[index].digests);
  if (communicator_.any(communicator_.is_root() && has_unfinished_checkpoint(folder)))
    throw checkpoint_of_another_problem(file, "another case: " + *change);
  // A finished stage is simply taken anew after others, as when the stage before it has been extended.
  job.restart = false;
  job.overwrite = true;
}

void CaseRun::hand_over_to(std::size_t index) {
  stages_[index].receive_fields();
  for (std::size_t earlier = 0; earlier < index; ++earlier) stages_[index].receive_reports(stages_[earlier]);
}

bool CaseRun::restore(std::size_t index, Workspace& workspace) {
  std::optional<SavedStage> saved = restore_stage(folders_.of_stage(index).path(), std::span(inputs_).first(index + 1),
                                                  stages_[index].mesh(), stages_[index].model());
  if (!saved || (adaptation_ && !adaptation_->accepts(index, saved->solution))) return false;
  log::line("restart", "this stage has been solved already");
  stages_[index].restore(std::move(saved->solution), saved->summary, workspace.backend());
  summaries_.push_back({input_->stages[index].name, std::move(saved->summary)});
  ++saved_count_;
  return true;
}

std::optional<Error> CaseRun::solve_stage(std::size_t index, Workspace& workspace, Stopwatch& clock) {
  const CaseStage& stage = input_->stages[index];
  StageRun& run = stages_[index];
  const bool is_last = index + 1 == stages_.size();
  if (stages_.size() > 1) defer_termination(stage.input.has_steps || !is_last);
  std::optional<Error> failure = adaptation_ && index < adaptation_->adapted_count()
                                     ? adaptation_->finish(stages_, index)
                                     : solve_in_passes(stages_, index, workspace.backend());
  if (closer_mesh_) run.summary().mesh.volume = measure(*closer_mesh_);
  workspace.finish_summary(run.summary(), clock.lap());
  std::string text = summary_json(run.summary());
  folders_.publish_stage(index, text, !failure);
  summaries_.push_back({stage.name, std::move(text)});
  if (!input_->has_stages()) discard_needless_checkpoints(index, !failure);
  if (input_->has_stages() && !failure) log_results(folders_.of_stage(index).path());
  return failure;
}

bool CaseRun::save_finished_stages() {
  folders_.take_over();
  for (; saved_count_ < summaries_.size(); ++saved_count_) {
    const std::optional<Solution>& solution = stages_[saved_count_].solution();
    if (!solution || !can_save_stage(*solution)) return false;
    save_stage(folders_.of_stage(saved_count_).path(), std::span(inputs_).first(saved_count_ + 1), *solution,
               summaries_[saved_count_].json);
  }
  return true;
}

void CaseRun::discard_needless_checkpoints(std::size_t index, bool has_converged) {
  const CaseStage& stage = input_->stages[index];
  const bool is_last = index + 1 == stages_.size();
  double unsaved_seconds = 0;
  for (std::size_t i = saved_count_; i <= index; ++i)
    unsaved_seconds += stages_[i].summary().seconds.setup + stages_[i].summary().seconds.solve;
  // The solution is saved before the checkpoint of the steps is discarded, so that a kill cannot lose both.
  const bool has_stopped_before = flags_.restart && stage.input.has_steps;
  if (has_converged && !is_last &&
      (asks_for_checkpoints(stage) || has_stopped_before || communicator_.any(unsaved_seconds > seconds_worth_saving)))
    save_finished_stages();

  on_root(communicator_, [&] {
    if (has_converged ? !asks_for_checkpoints(stage) : flags_.overwrite && !stage.input.has_steps)
      discard_checkpoint(folders_.of_stage(index).path());
    if (has_converged && is_last && input_->has_stages() && std::ranges::none_of(input_->stages, asks_for_checkpoints))
      for (std::size_t i = 0; i <= index; ++i) discard_saved_stage(folders_.of_stage(i).path());
  });
}

std::optional<Error> CaseRun::stop_if_asked(std::size_t index) {
  if (!communicator_.any(is_stop_requested()) || !save_finished_stages()) return std::nullopt;
  return Error(
      ExitStatus::interrupted, {},
      fmt::format("stopped by a signal after stage '{}', with a checkpoint in '{}'", input_->stages[index].name,
                  saved_stage_file(folders_.of_stage(index).path()).parent_path().string()),
      "To go on, run the same command with --restart.");
}

RunOutcome CaseRun::outcome_after(std::size_t index, const std::optional<Error>& failure) const {
  Summary whole = stages_[index].summary();
  if (index + 1 < stages_.size() && !failure) whole.status = RunStatus::unfinished;
  if (failure && shortfall_ && whole.status == RunStatus::converged) whole.status = RunStatus::inaccurate;
  if (adaptation_) whole.adaptation = adaptation_->whole_passes();
  if (failure && failure->status() == ExitStatus::interrupted) whole.status = RunStatus::interrupted;
  for (std::size_t earlier = index; earlier-- > 0;) {
    const Summary& stage = stages_[earlier].summary();
    add_earlier_stage(whole, stage);
    whole.reports.insert(whole.reports.begin(), stage.reports.begin(), stage.reports.end());
  }
  std::string text = staged_summary_json(whole, summaries_);
  return {std::move(whole), std::move(text), failure};
}

}  // namespace lobatto
