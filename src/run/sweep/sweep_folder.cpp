#include "run/sweep/sweep_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/process.h"
#include "io/folder/file_moves.h"
#include "io/folder/stage_folders.h"
#include "io/output_file.h"
#include "results/restart/checkpoint_folder.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using EarlierResults = OutputFolder::Earlier;

/// The folder and those that runs have made within it, at any depth.
std::vector<fs::path> run_folders_in(const fs::path& output) {
  std::vector folders{output};
  for (std::size_t i = 0; i < folders.size(); ++i)
    for (const std::string& name : stage_folders_in(folders[i]))
      if (fs::path inner = folders[i] / name; is_plain_folder(inner)) folders.push_back(std::move(inner));
  return folders;
}

void require_own_progress(const CaseSweep& sweep, const fs::path& output, bool restart) {
  const auto refusal = [&](std::string_view what, std::string_view way_on) {
    return input_error({}, fmt::format("'{}' holds {} that has not finished", output.string(), what),
                       fmt::format("To go on from it, {} --restart. To discard it and start afresh, use --overwrite. "
                                   "To keep it, name another folder with --output.",
                                   way_on));
  };
  const std::optional<SweepProgress> progress = read_sweep_progress(output);
  if (progress && !progress->is_finished && progress->fingerprint != sweep.fingerprint())
    throw refusal("a sweep of another case, or of other input files,", "run it as it was, with");
  if (!progress && !unfinished_run_files(output).empty())
    throw refusal("the checkpoint of a run", "run its own case with");
  if (restart || !progress) return;
  if (!progress->is_finished) throw refusal("a sweep", "add");
  for (const std::string& name : stage_folders_in(output))
    if (!unfinished_run_files(output / name).empty()) throw refusal("the checkpoint of a point", "add");
}

void require_sweep_inputs_spared(const CaseSweep& sweep, const fs::path& output) {
  std::vector at_risk{output / sweep_table_name, output / layout::summary};
  for (const fs::path& folder : run_folders_in(output))
    for (const auto& files : {files_at_risk(folder), checkpoint_files(folder)})
      at_risk.insert(at_risk.end(), files.begin(), files.end());
  require_inputs_spared(sweep.input_files(), at_risk);
}

RunFlags flags_after_requeue(RunFlags flags, const fs::path& output, const Communicator& communicator) {
  const auto has_own_progress = [&] {
    const std::string_view job = variable_text("LOBATTO_JOB"), restarts = variable_text("SLURM_RESTART_COUNT");
    if (job.empty() || restarts.empty() || restarts == "0") return false;
    try {
      return read_sweep_progress(output).value_or(SweepProgress()).job == job;
    } catch (const Error&) {
      return false;
    }
  };
  return communicator.any(communicator.is_root() && has_own_progress()) ? RunFlags{.restart = true} : flags;
}

}  // namespace

void require_usable_folder(const CaseSweep& sweep, const fs::path& output, RunFlags flags) {
  if (std::error_code absent; !fs::is_directory(output, absent)) return;
  if (!flags.overwrite) require_own_progress(sweep, output, flags.restart);
  require_sweep_inputs_spared(sweep, output);
}

SweepFolder::SweepFolder(const CaseSweep& sweep, const fs::path& output, const Communicator& communicator,
                         RunFlags flags)
    : sweep_(&sweep),
      communicator_(communicator),
      flags_(flags_after_requeue(flags, output, communicator)),
      folder_(output, communicator, [&] { require_usable_folder(sweep, output, flags_); }),
      table_{sweep.keys(), {}, std::vector<PointResult>(sweep.size())} {
  folder_.stage_case(sweep.file(), sweep.completed_text());
  on_root(communicator_, [&] {
    progress_ = {sweep.fingerprint(), std::string(variable_text("LOBATTO_JOB"))};
    for (std::size_t point = 0; point < sweep.size(); ++point) table_.values.push_back(sweep.json_values(point));
    if (flags_.restart) take_settled_points();
  });
  std::vector<PointStatus> statuses;
  for (const PointResult& result : table_.results) statuses.push_back(result.status);
  communicator_.broadcast(statuses);
  for (std::size_t point = 0; point < statuses.size(); ++point) table_.results[point].status = statuses[point];
}

void SweepFolder::take_settled_points() {
  std::optional<SweepProgress> earlier = read_sweep_progress(folder_.path());
  if (earlier && earlier->fingerprint == progress_.fingerprint) progress_.points = std::move(earlier->points);
  std::erase_if(progress_.points, [this](const auto& entry) {
    return entry.first >= sweep_->size() || !is_present(path_of(entry.first) / layout::summary);
  });
  for (const auto& [point, result] : progress_.points) table_.results[point] = result;
  log::line("restart",
            fmt::format("{} of the {} points have been solved already", progress_.points.size(), sweep_->size()));
}

void SweepFolder::begin() {
  const fs::path& output = folder_.path();
  if (communicator_.any(communicator_.is_root() && !layout::results_in(output).empty())) {
    folder_.publish(EarlierResults::keep_quietly);
    folder_.stage_again();
  }
  on_root(communicator_, [&] {
    // No point must find the checkpoint of an earlier run once this one can be restarted.
    for (const fs::path& folder : run_folders_in(output)) {
      if (flags_.restart) break;
      discard_checkpoint(folder);
      discard_saved_stage(folder);
    }
    layout::Names names = stage_folders_in(output);
    for (std::size_t point = 0; point < sweep_->size(); ++point) names.insert(folder_of_point(point));
    list_stage_folders(output, names);
    begin_sweep_progress(output, progress_);
  });
  since_published_.lap();
}

void SweepFolder::clear_point(const std::string& name, EarlierResults earlier) const {
  if (is_plain_folder(folder_.path() / name)) clear_results(folder_.path() / name, earlier);
}

void SweepFolder::record(std::size_t point, PointResult result, const Stopwatch& since_launch) {
  on_root(communicator_, [&] {
    if (result.is_settled()) add_to_sweep_progress(folder_.path(), point, result);
  });
  table_.results[point] = std::move(result);
  if (!communicator_.any(communicator_.is_root() &&
                         since_published_.seconds() > std::max(5.0, 50 * publishing_seconds_)))
    return;
  since_published_.lap();
  publish(RunStatus::unfinished, EarlierResults::update, since_launch);
  folder_.stage_again();
  publishing_seconds_ = since_published_.lap();
}

std::string SweepFolder::publish(RunStatus status, EarlierResults earlier, const Stopwatch& since_launch) {
  std::string table, summary;
  on_root(communicator_, [&] {
    table = sweep_csv(table_);
    summary = sweep_summary_json(table_, status, since_launch.seconds());
  });
  folder_.stage(sweep_table_name, table);
  folder_.stage(layout::summary, summary);
  folder_.publish(earlier);
  return summary;
}

std::string SweepFolder::end(RunStatus status, const Stopwatch& since_launch) {
  const EarlierResults earlier = status == RunStatus::converged ? EarlierResults::replace : EarlierResults::update;
  std::string summary = publish(status, earlier, since_launch);
  on_root(communicator_, [&] {
    const fs::path& output = folder_.path();
    layout::Names own;
    for (std::size_t point = 0; point < sweep_->size(); ++point) {
      own.insert(folder_of_point(point));
      // What such a point's folder holds is an earlier run's, unless a restart may yet go on from it.
      if (table_.results[point].summary.empty() && unfinished_run_files(path_of(point)).empty())
        clear_point(folder_of_point(point), EarlierResults::keep_quietly);
    }
    for (const std::string& name : stage_folders_in(output))
      if (!own.contains(name))
        clear_point(name, status == RunStatus::converged ? EarlierResults::replace : EarlierResults::keep_quietly);
    if (status == RunStatus::converged) list_stage_folders(output, own);
    if (status != RunStatus::interrupted) finish_sweep_progress(output);
  });
  return summary;
}

}  // namespace lobatto
