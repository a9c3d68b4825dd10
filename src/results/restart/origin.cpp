#include "results/restart/origin.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/file_contents.h"
#include "base/log.h"
#include "base/process.h"
#include "io/folder/stage_folders.h"
#include "io/output_file.h"
#include "results/restart/checkpoint_folder.h"

namespace lobatto {
namespace {

constexpr const char* job_entry = "job";
constexpr std::string_view step_setting_prefix = "steps with ";

/// The keys of a completed case that act only while steps are taken, as entries. `time.end` is not one of them.
CheckpointEntries step_settings(const std::string& completed_case) {
  const YAML::Node root = YAML::Load(completed_case);
  CheckpointEntries settings;
  for (const std::string section : {"time", "solver", "output"})
    for (const auto& member : root[section]) {
      const std::string key = section + '.' + member.first.Scalar();
      if (section == "output" ? key == "output.every" : key != "time.end")
        settings[std::string(step_setting_prefix) + key] = YAML::Dump(member.second);
    }
  return settings;
}

/// A checkpoint of version 0.1.0 has no settings, but its run left its completed case in the folder.
CheckpointEntries stored_step_settings(const std::filesystem::path& output) {
  CheckpointEntries settings = CheckpointFile(checkpoint_state_file(output), Communicator::self()).entries();
  std::erase_if(settings, [](const auto& entry) { return !entry.first.starts_with(step_setting_prefix); });
  if (!settings.empty()) return settings;
  try {
    settings = step_settings(contents_of(output / "case.yaml"));
  } catch (const YAML::Exception&) {
    return {};
  }
  for (const char* key : {"solver.preconditioner", "time.initial"})  // their defaults have changed since
    settings.erase(std::string(step_setting_prefix) + key);
  return settings;
}

/// Empty if there is none. A key that only the case has is one that was added to lobatto later, unless it is one of
/// those that choose the steps, which have no default.
std::string changed_step_setting(const CheckpointEntries& stored, const CheckpointEntries& wanted) {
  if (stored.empty()) return {};
  for (const char* key : {"time.step", "time.tolerance", "time.max_step"})
    if (const std::string name = std::string(step_setting_prefix) + key; stored.contains(name) != wanted.contains(name))
      return key;
  for (const auto& [name, value] : wanted)
    if (const auto entry = stored.find(name); entry != stored.end() && entry->second != value)
      return name.substr(step_setting_prefix.size());
  return {};
}

bool was_written_by(std::string_view job, const std::filesystem::path& file) {
  try {
    return CheckpointFile(file, Communicator::self()).entry(job_entry) == job;
  } catch (const Error&) {  // there is none, it is damaged, or no job wrote it
    return false;
  }
}

}  // namespace

void add_origin(const Case& input, CheckpointEntries& entries) {
  entries.merge(step_settings(input.completed_text));
  if (const std::string_view job = variable_text("LOBATTO_JOB"); !job.empty()) entries[job_entry] = job;
}

bool is_requeued_with_own_checkpoint(const std::filesystem::path& output, const Communicator& communicator) {
  const auto is_own = [&] {
    const std::string_view job = variable_text("LOBATTO_JOB"), restarts = variable_text("SLURM_RESTART_COUNT");
    if (job.empty() || restarts.empty() || restarts == "0") return false;
    std::vector files{checkpoint_state_file(output)};
    for (const std::string& name : stage_folders_in(output))
      files.insert(files.end(), {checkpoint_state_file(output / name), saved_stage_file(output / name)});
    return std::ranges::any_of(files, [&](const std::filesystem::path& file) { return was_written_by(job, file); });
  };
  return communicator.any(communicator.is_root() && is_own());
}

void mention_changed_step_setting(const Job& job) {
  on_root(job.mesh.communicator, [&] {
    const std::string key =
        changed_step_setting(stored_step_settings(job.folder->path()), step_settings(job.input.completed_text));
    if (!key.empty())
      log::notice(fmt::format(
          "the steps up to the checkpoint were taken with another `{}`; --overwrite would take them all anew", key));
  });
}

void check_restart_without_steps(const Job& job) {
  const std::filesystem::path& output = job.folder->path();
  on_root(job.mesh.communicator, [&] {
    const std::string key = changed_step_setting(stored_step_settings(output), step_settings(job.input.completed_text));
    if (key.empty()) return;
    throw input_error(
        {checkpoint_state_file(output).string()},
        fmt::format("`{}` has changed, but the checkpoint is at the last step, so the results would be the old ones",
                    key),
        "To solve the changed case, use --overwrite in place of --restart, or name another folder with --output.");
  });
  log::notice("the checkpoint is at the last step, so nothing is solved: the solution is the earlier run's");
}

}  // namespace lobatto
