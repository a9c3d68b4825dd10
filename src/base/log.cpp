#include "base/log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/communicator.h"
#include "base/repeated_notices.h"
#include "base/transcript.h"

namespace lobatto::log {
namespace {

using Clock = std::chrono::steady_clock;

struct State {
  bool quiet = false;
  bool drops_notices = false;
  bool progress_on_screen = false;
  Transcript* transcript = nullptr;
  Clock::time_point last_progress;
  std::error_code stdout_failure;
  std::optional<std::set<std::string>> notices;  ///< those so far, if they are not to be repeated
};

State& state() {
  static State instance;
  return instance;
}

bool speaks() { return Communicator::world().is_root(); }

std::filesystem::path stdout_of(int process) {
  std::error_code unreadable;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/fd/1", process), unreadable);
}

int parent_of(int process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  int parent = 0;
  for (std::string word; status >> word;)
    if (word == "PPid:" && status >> parent) break;
  return parent;
}

/// OpenMPI gives every rank a pseudo-terminal for stdout, wherever its own output goes, so under it the launcher's
/// stdout is the one to ask about. Wrappers between the two share ours.
bool on_terminal() {
  if (!isatty(STDOUT_FILENO)) return false;
  if (!std::getenv("OMPI_COMM_WORLD_SIZE")) return true;
  const std::filesystem::path ours = stdout_of(getpid());
  int launcher = getppid();
  while (launcher > 1 && stdout_of(launcher) == ours) launcher = parent_of(launcher);
  const std::string target = stdout_of(launcher);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

void write_line(std::FILE* stream, std::string_view line) {
  end_progress();
  const bool is_whole = std::fwrite(line.data(), 1, line.size(), stream) == line.size() &&
                        std::fputc('\n', stream) != EOF && std::fflush(stream) == 0;
  if (!is_whole && stream == stdout) state().stdout_failure = {errno, std::generic_category()};
}

}  // namespace

void set_quiet(bool quiet) { state().quiet = quiet; }

Silence::Silence(bool drops_notices)
    : was_quiet_(std::exchange(state().quiet, true)),
      dropped_notices_(std::exchange(state().drops_notices, drops_notices || state().drops_notices)) {}

Silence::~Silence() {
  state().quiet = was_quiet_;
  state().drops_notices = dropped_notices_;
}

Recording::Recording(Transcript& transcript) : outer_(std::exchange(state().transcript, &transcript)) {}

Recording::~Recording() { state().transcript = outer_; }

void play(const Transcript& transcript) {
  for (const HeldLine& held : transcript) held.is_notice ? notice(held.text) : info(held.text);
}

void info(std::string_view line) {
  if (state().quiet) return;
  if (state().transcript != nullptr) return state().transcript->push_back({std::string(line)});
  if (speaks()) write_line(stdout, line);
}

void line(std::string_view topic, std::string_view text) { info(fmt::format("{:<9}{}", topic, text)); }

void drop_repeated_notices() {
  if (!state().notices) state().notices.emplace();
}

void notice(std::string_view line) {
  if (state().drops_notices) return;
  if (state().transcript != nullptr) return state().transcript->push_back({std::string(line), true});
  if (auto& notices = state().notices; notices && !notices->emplace(line).second) return;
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

std::error_code take_stdout_failure() { return std::exchange(state().stdout_failure, {}); }

}  // namespace lobatto::log
