#include "results/restart/checkpoints.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/log.h"
#include "io/folder/file_moves.h"
#include "io/output_file.h"
#include "results/restart/checkpoint_folder.h"
#include "results/restart/folder_checks.h"
#include "results/restart/identity.h"
#include "results/restart/origin.h"
#include "results/restart/saved_totals.h"
#include "results/stop_signal.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// Checked at the start. Otherwise the fault would show only at the first checkpoint, perhaps at the job's time limit.
void require_usable(const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder))) return;
  if (fs::is_directory(folder) && access(folder.c_str(), W_OK | X_OK) == 0) return;
  throw input_error({folder.string()}, "checkpoints go here, but it is not a folder that can be written to",
                    "Move it away, or name another folder with --output.");
}

}  // namespace

Checkpoints::Checkpoints(Job& job, Recorder& recorder, const Space& space, int components)
    : job_(&job),
      recorder_(&recorder),
      space_(&space),
      components_(components),
      folder_(job.folder->path() / layout::checkpoint),
      series_(job),
      digests_(point_file_digests(job.input, job.mesh.communicator)) {
  on_root(job.mesh.communicator, [&] { require_usable(folder_); });
}

void Checkpoints::identify() {
  if (!identity_.empty()) return;
  identity_ = identity_of(job_->input, digests_, *space_);
  identity_.insert(job_->earlier_stages.begin(), job_->earlier_stages.end());
  add_origin(job_->input, identity_);
  saved_state_.emplace(*space_, components_);
}

std::optional<State> Checkpoints::restore(State state) {
  if (!job_->restart) return std::nullopt;
  const Communicator& communicator = job_->mesh.communicator;
  const fs::path state_file = checkpoint_state_file(job_->folder->path());
  std::error_code ignored;
  if (!communicator.any(communicator.is_root() && fs::exists(state_file, ignored))) {
    log::line("restart", "there is no checkpoint yet, so the run starts from the beginning");
    return std::nullopt;
  }
  const CheckpointFile file(state_file, communicator);
  identify();
  require_same_problem(file, identity_, job_->input, digests_);
  state = saved_state_->read(file, std::move(state));
  take_totals(file, job_->summary);
  recorder_->progress() = series_.restore(file);
  owns_folder_ = has_just_restored_ = has_strays_ = true;
  log::line("restart", fmt::format("from the checkpoint of step {}", job_->summary.solver.steps));
  mention_changed_step_setting(*job_);
  return state;
}

/// Discards another run's checkpoint, whose state must never be found beside this run's frames.
void Checkpoints::take_over_folder() {
  if (!std::exchange(owns_folder_, true))
    on_root(job_->mesh.communicator, [&] { discard_checkpoint(job_->folder->path()); });
}

void Checkpoints::announce(Writers writers) {
  if (writers == Writers::root || writers == Writers::several) return;
  const std::string fallback =
      fmt::format("{}, so one rank writes the checkpoints", writers == Writers::root_without_locks
                                                                ? "the output folder is on NFS without locks"
                                                                : "MPI-IO cannot open files in the output folder");
  std::vector<std::string>& fallbacks = job_->summary.fallbacks;
  if (std::ranges::count(fallbacks, fallback) > 0) return;
  fallbacks.push_back(fallback);
  log::notice(fallback);
}

void Checkpoints::save(const State& state, bool is_last) {
  const Stopwatch clock;
  recorder_->finish_frame();
  if (job_->before_checkpoint) job_->before_checkpoint();
  const Communicator& communicator = job_->mesh.communicator;
  const fs::path state_file = checkpoint_state_file(job_->folder->path());
  identify();
  CheckpointEntries entries = identity_;
  add_totals(job_->summary, is_last, entries);
  take_over_folder();
  on_root(communicator, [&] {
    fs::create_directory(folder_);
    if (is_present(state_file) && !is_checkpoint_file(state_file)) set_aside(state_file, "a checkpoint");
    if (has_strays_)
      for (const fs::path& draft : drafts_of_checkpoint_file(state_file)) fs::remove(draft);
    series_.save(recorder_->progress(), entries);
  });
  announce(saved_state_->write(state_file, state, std::move(entries)));
  if (std::exchange(has_strays_, false)) on_root(communicator, [&] { series_.remove_strays(); });
  since_saved_.lap();
  job_->summary.seconds.output += clock.seconds();
}

std::optional<Error> Checkpoints::save_if_due(const Step& step) {
  const bool is_last = step.is_last;
  const CheckpointSettings& settings = job_->input.checkpoint;
  if (has_just_restored_ && is_last) check_restart_without_steps(*job_);
  // Each start takes a step before it stops. Otherwise a job with a long set-up could requeue itself for ever.
  const bool has_advanced = step.number > 0 && !has_just_restored_;
  std::array<int, 2> requests{has_advanced && !is_last && is_stop_requested(),
                              settings.minutes && (is_last || since_saved_.seconds() >= 60 * *settings.minutes)};
  job_->mesh.communicator.reduce(std::span<int>(requests), MPI_MAX);
  const bool stops = requests[0] != 0;
  const bool is_due =
      requests[1] != 0 || (settings.every && step.number > 0 && (is_last || step.number % *settings.every == 0));
  const bool is_saved = std::exchange(has_just_restored_, false) && !is_last;
  // At once, so that a restart of this run cannot continue the old checkpoint.
  if (job_->overwrite) take_over_folder();
  if ((stops || is_due) && !is_saved) save(step.state(), is_last);
  if (!stops) return std::nullopt;
  return Error(
      ExitStatus::interrupted, {},
      fmt::format("stopped by a signal after step {}, with a checkpoint in '{}'", step.number, folder_.string()),
      "To go on, run the same command with --restart.");
}

}  // namespace lobatto
