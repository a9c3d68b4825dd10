#include "problem/restart/checkpoints.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <sstream>
#include <utility>

#include "base/log.h"
#include "io/output_file.h"
#include "problem/restart/identity.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_name = "checkpoint";
constexpr std::string_view state_name = "state.bin";
constexpr std::string_view number_prefix = "number ";

std::atomic<bool> stop_requested = false;

void request_stop(int /*signal*/) { stop_requested = true; }

/// Or the fault would show only at the first checkpoint, which may be at the job's time limit.
void require_usable(const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder))) return;
  if (fs::is_directory(folder) && access(folder.c_str(), W_OK | X_OK) == 0) return;
  throw input_error({folder.string()}, "checkpoints go here, but it is not a folder that can be written to",
                    "Move it away, or name another folder with --output.");
}

template <class T>
std::string as_bytes(const std::vector<T>& numbers) {
  return std::string(bytes_of<T>(numbers));
}

template <class T>
std::vector<T> numbers_in(const CheckpointFile& file, const std::string& name) {
  const std::string& bytes = file.entry(name);
  std::vector<T> numbers(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), numbers.size() * sizeof(T), reinterpret_cast<char*>(numbers.data()));
  return numbers;
}

void add_progress(const Recorder::Progress& progress, CheckpointEntries& entries) {
  std::vector<double> times;
  std::string& files = entries["frame files"];
  for (const vtk::Frame& frame : progress.frames) {
    times.push_back(frame.time);
    files += frame.file + '\n';
  }
  entries["frame times"] = as_bytes(times);
  entries["history"] = progress.history;
  entries["sample bytes"] = as_bytes(progress.sample_bytes);
}

Recorder::Progress progress_in(const CheckpointFile& file) {
  Recorder::Progress progress{file.entry("history"), {}, numbers_in<std::int64_t>(file, "sample bytes")};
  std::istringstream files(file.entry("frame files"));
  for (const double time : numbers_in<double>(file, "frame times"))
    std::getline(files, progress.frames.emplace_back(vtk::Frame{time, {}}).file);
  return progress;
}

void add_totals(const Summary& summary, CheckpointEntries& entries) {
  const auto& solver = summary.solver;
  entries["counts"] = as_bytes<int>({solver.steps, solver.rejected_steps, solver.iterations, solver.newton_iterations});
  entries["totals"] = as_bytes<double>({solver.relative_residual, summary.seconds.solve});
  entries["reason"] = solver.reason;
  entries["newton residuals"] = as_bytes(solver.newton_residuals);
}

void take_totals(const CheckpointFile& file, Summary& summary) {
  const auto counts = numbers_in<int>(file, "counts");
  const auto totals = numbers_in<double>(file, "totals");
  if (counts.size() != 4 || totals.size() != 2) throw damaged_checkpoint(file.path(), "its totals are not whole");
  auto& solver = summary.solver;
  solver.steps = counts[0];
  solver.rejected_steps = counts[1];
  solver.iterations = counts[2];
  solver.newton_iterations = counts[3];
  solver.relative_residual = totals[0];
  summary.seconds.solve = totals[1];
  solver.reason = file.entry("reason");
  solver.newton_residuals = numbers_in<double>(file, "newton residuals");
}

}  // namespace

double SavedState::number(const std::string& name) const {
  const auto found = numbers.find(name);
  if (found == numbers.end()) throw damaged_checkpoint({}, fmt::format("it lacks the number '{}'", name));
  return found->second;
}

Checkpoints::Checkpoints(Job& job, Recorder& recorder, const Space& space, int components)
    : job_(&job),
      recorder_(&recorder),
      space_(&space),
      components_(components),
      folder_(job.folder->path() / folder_name),
      kept_(job.folder->staging(), folder_),
      digests_(point_file_digests(job.input, job.mesh.communicator)) {
  on_root(job.mesh.communicator, [&] { require_usable(folder_); });
}

void Checkpoints::identify() {
  if (!identity_.empty()) return;
  identity_ = identity_of(job_->input, digests_, *space_);
  keys_ = node_keys(*space_);
}

std::optional<SavedState> Checkpoints::restore(int vectors) {
  if (!job_->restart) return std::nullopt;
  const Communicator& communicator = job_->mesh.communicator;
  std::error_code ignored;
  if (!communicator.any(communicator.is_root() && fs::exists(folder_ / state_name, ignored))) {
    log::info("restart  there is no checkpoint yet, so the run starts from the beginning");
    return std::nullopt;
  }
  const CheckpointFile file(folder_ / state_name, communicator);
  identify();
  require_same_problem(file, identity_, job_->input);
  if (file.width() != vectors * components_) throw damaged_checkpoint(file.path(), "it has other vectors");

  SavedState state{{}, std::vector<std::vector<double>>(vectors)};
  for (const auto& entry : file.entries())
    if (entry.first.starts_with(number_prefix))
      for (const double number : numbers_in<double>(file, entry.first))
        state.numbers[entry.first.substr(number_prefix.size())] = number;
  const std::vector<double> values = file.values_of(keys_);
  for (std::size_t i = 0; i < values.size(); ++i) state.vectors[i / components_ % vectors].push_back(values[i]);
  take_totals(file, job_->summary);
  recorder_->progress() = progress_in(file);
  on_root(communicator, [&] { kept_.bring_back(file.entry("files")); });
  owns_folder_ = has_just_restored_ = true;
  log::info(fmt::format("restart  from the checkpoint of step {}", job_->summary.solver.steps));
  return state;
}

void Checkpoints::save(const SavedState& state) {
  const Stopwatch clock;
  const Communicator& communicator = job_->mesh.communicator;
  identify();
  CheckpointEntries entries = identity_;
  for (const auto& [name, number] : state.numbers)
    entries[std::string(number_prefix) + name] = as_bytes<double>({number});
  add_totals(job_->summary, entries);
  add_progress(recorder_->progress(), entries);
  // Another run's state must never be found beside this one's frames.
  if (!std::exchange(owns_folder_, true)) discard_checkpoint(job_->folder->path(), communicator);
  on_root(communicator, [&] {
    fs::create_directory(folder_);
    entries["files"] = kept_.keep();
  });

  std::vector<double> values;
  communicator.together([&] { values.reserve(space_->owned_count * state.vectors.size() * components_); });
  for (std::size_t node = 0; node < static_cast<std::size_t>(space_->owned_count); ++node)
    for (const std::vector<double>& vector : state.vectors)
      values.insert(values.end(), &vector[node * components_], &vector[node * components_] + components_);
  write_checkpoint_file(folder_ / state_name, communicator, entries, std::span(keys_).first(space_->owned_count),
                        static_cast<int>(state.vectors.size()) * components_, values);
  on_root(communicator, [&] { kept_.remove_others(); });
  since_saved_.lap();
  job_->summary.seconds.output += clock.seconds();
}

bool Checkpoints::record_step(int step, const NodalValues& solution, bool is_last,
                              const std::function<SavedState()>& state) {
  const CheckpointSettings& settings = job_->input.checkpoint;
  std::array<int, 2> wishes{stop_requested && !is_last,
                            settings.minutes && (is_last || since_saved_.seconds() >= 60 * *settings.minutes)};
  job_->mesh.communicator.reduce(std::span<int>(wishes), MPI_MAX);
  const bool stops = wishes[0] != 0;
  const bool is_due = wishes[1] != 0 || (settings.every && step > 0 && (is_last || step % *settings.every == 0));
  const bool is_saved = std::exchange(has_just_restored_, false);
  if ((stops || is_due) && !is_saved) save(state());
  recorder_->record_step(step, solution, is_last);
  if (!stops) return true;

  log::end_progress();
  recorder_->stage_series();
  job_->summary.converged = false;
  job_->summary.interrupted = true;
  job_->failure =
      Error(ExitStatus::interrupted, fmt::format("stopped by a signal after step {}, with a checkpoint in '{}'\n"
                                                 "  To go on, run the same command with --restart.",
                                                 step, folder_.string()));
  return false;
}

void listen_for_stop(const Case& input) {
  const bool has_steps = input.analysis == Analysis::transient ||
                         (input.physics == Physics::hyperelasticity && input.analysis == Analysis::steady);
  struct sigaction action {};
  action.sa_handler = has_steps ? request_stop : SIG_IGN;
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
  if (has_steps) sigaction(SIGTERM, &action, nullptr);
}

void discard_checkpoint(const fs::path& output, const Communicator& communicator) {
  const fs::path folder = output / folder_name;
  on_root(communicator, [&] {
    if (!fs::is_directory(folder)) return;
    const bool had_state = fs::remove(folder / state_name);
    const bool had_partial = fs::remove(folder / (std::string(state_name) + ".partial"));
    KeptFiles({}, folder).remove_others();
    if ((had_state || had_partial) && fs::is_empty(folder)) fs::remove(folder);
  });
}

}  // namespace lobatto
