#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <string_view>
#include <utility>

#include "base/log.h"
#include "commands.h"
#include "results/stop_signal.h"
#include "run/run.h"
#include "run/sweep/run_sweep.h"

namespace lobatto {
namespace {

const Stopwatch since_launch;

/// The loader calls this before it initialises the libraries, which with MPI's start can take seconds.
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_libraries)() = catch_early_stop_signal;

/// Keeps stdout for the summary. Whatever else is printed there from now on, as by PETSc's monitors, goes to stderr.
int reserve_stdout() {
  std::fflush(stdout);
  const int reserved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return reserved;
}

void print_summary(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR)
      throw resource_error("cannot write to standard output: " + std::generic_category().message(errno),
                           "The summary is also in the output folder.");
    if (written > 0) text.remove_prefix(written);
  }
}

/// `input` is a case or a sweep, and `solve` the function that runs it.
template <class Input, class Solve>
ExitStatus carry_out(const Input& input, const Solve& solve, const RunOptions& options, const std::string& output) {
  const Communicator world = Communicator::world();
  if (options.dry_run) return dry_run(input, options, output);
  if (!options.slurm.profile.empty()) return slurm_run(input, options, output);
  std::signal(SIGPIPE, SIG_IGN);  // the results are still wanted when the log's reader has gone
  const int summary_stream = options.json ? reserve_stdout() : -1;
  const RunOutcome outcome = solve(input, options.backend, output, world, since_launch,
                                   RunFlags{.restart = options.restart, .overwrite = options.overwrite});
  world.together([&] {
    if (options.json && world.is_root()) print_summary(summary_stream, outcome.summary_text);
  });
  if (outcome.failure) throw Error(*outcome.failure);
  if (const std::error_code failure = log::take_stdout_failure())
    log::notice("the results are whole, but the log is cut short: " + failure.message());
  return ExitStatus::done;
}

}  // namespace

ExitStatus run_command(const RunOptions& options) {
  log::set_quiet(options.quiet || options.json);
  const Communicator world = Communicator::world();
  const std::filesystem::path file = options.case_file;
  if (options.ranks > 0 && !options.dry_run && options.slurm.profile.empty())
    throw input_error({}, "--ranks needs --dry-run or --slurm",
                      "To run on N ranks here, write: mpirun -n N lobatto run ...");
  const std::string output = options.output.empty() ? file.stem().string() + "-output" : options.output;
  const CaseSource source = read_case_source(file, world);
  CaseDocument document;
  world.together([&] { document = parse_case(source, options.overrides); });
  if (CaseSweep::is_in(document))
    return carry_out(CaseSweep(source, std::move(document), options.overrides, world), run_sweep, options, output);
  StagedCase input;
  world.together([&] { input = complete_staged_case(std::move(document), source); });
  return carry_out(input, run_stages, options, output);
}

}  // namespace lobatto
