#include "base/log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "base/communicator.h"

namespace lobatto::log {
namespace {

using Clock = std::chrono::steady_clock;

struct State {
  bool quiet = false;
  bool progress_on_screen = false;
  Clock::time_point last_progress;
};

State& state() {
  static State instance;
  return instance;
}

bool speaks() { return Communicator::world().is_root(); }

/// OpenMPI gives every rank a pseudo-terminal for stdout, wherever its own output goes, so under it the launcher's
/// stdout is the one to ask about.
bool on_terminal() {
  if (!isatty(STDOUT_FILENO)) return false;
  if (!std::getenv("OMPI_COMM_WORLD_SIZE")) return true;
  std::string target(64, '\0');
  const std::string link = fmt::format("/proc/{}/fd/1", getppid());
  return readlink(link.c_str(), target.data(), target.size()) > 0 &&
         (target.starts_with("/dev/pts/") || target.starts_with("/dev/tty"));
}

void write_line(std::FILE* stream, std::string_view line) {
  end_progress();
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fputc('\n', stream);
  std::fflush(stream);
}

}  // namespace

void set_quiet(bool quiet) { state().quiet = quiet; }

void info(std::string_view line) {
  if (!state().quiet && speaks()) write_line(stdout, line);
}

void notice(std::string_view line) {
  if (speaks()) write_line(stderr, fmt::format("notice: {}", line));
}

void progress(std::string_view line) {
  if (state().quiet || !speaks()) return;
  static const bool terminal = on_terminal();
  const auto now = Clock::now();
  if (now - state().last_progress < std::chrono::milliseconds(terminal ? 50 : 5000)) return;
  state().last_progress = now;
  if (!terminal) return write_line(stdout, line);
  std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stdout);
  std::fflush(stdout);
  state().progress_on_screen = true;
}

void end_progress() {
  if (!state().progress_on_screen) return;
  std::fputs("\r\x1b[K", stdout);
  std::fflush(stdout);
  state().progress_on_screen = false;
}

}  // namespace lobatto::log
