#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <string_view>

#include "base/log.h"
#include "commands.h"
#include "results/stop_signal.h"
#include "run/run.h"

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

}  // namespace

ExitStatus run_command(const RunOptions& options) {
  log::set_quiet(options.quiet || options.json);
  const Communicator world = Communicator::world();
  const std::filesystem::path file = options.case_file;
  if (options.ranks > 0 && !options.dry_run && options.slurm.profile.empty())
    throw input_error({}, "--ranks needs --dry-run or --slurm",
                      "To run on N ranks here, write: mpirun -n N lobatto run ...");
  const StagedCase input = read_staged_case(file, options.overrides, world);
  const std::string output = options.output.empty() ? file.stem().string() + "-output" : options.output;
  if (options.dry_run) return dry_run(input, options, output);
  if (!options.slurm.profile.empty()) return slurm_run(input, options, output);
  std::signal(SIGPIPE, SIG_IGN);  // the results are still wanted when the log's reader has gone
  const int summary_stream = options.json ? reserve_stdout() : -1;
  const RunOutcome outcome = run_stages(input, options.backend, output, world, since_launch,
                                        {.restart = options.restart, .overwrite = options.overwrite});
  world.together([&] {
    if (options.json && world.is_root()) print_summary(summary_stream, outcome.summary_text);
  });
  if (outcome.failure) throw Error(*outcome.failure);
  if (const std::error_code failure = log::take_stdout_failure())
    log::notice("the results are whole, but the log is cut short: " + failure.message());
  return ExitStatus::done;
}

}  // namespace lobatto
