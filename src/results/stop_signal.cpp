#include "results/stop_signal.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <optional>
#include <string>

#include "base/process.h"
#include "base/stopwatch.h"

namespace lobatto {
namespace {

/// A look at a network file system can take longer than a small step.
constexpr double seconds_between_looks = 0.2;

constinit std::atomic<bool> stop_requested = false;
std::string stop_file;
std::optional<Stopwatch> since_last_look;

void request_stop(int /*signal*/) { stop_requested = true; }

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_early_stop_signal() { set_handler(SIGUSR1, request_stop); }

void listen_for_stop(bool can_stop, const Communicator& communicator) {
  set_handler(SIGUSR1, can_stop ? request_stop : SIG_IGN);
  if (can_stop) set_handler(SIGTERM, request_stop);
  stop_file = communicator.is_root() ? variable_text("LOBATTO_STOP_FILE") : "";

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

void defer_termination(bool defers) { set_handler(SIGTERM, defers ? request_stop : SIG_DFL); }

bool is_stop_requested() {
  if (!stop_file.empty() && (!since_last_look || since_last_look->seconds() >= seconds_between_looks)) {
    since_last_look.emplace();
    if (access(stop_file.c_str(), F_OK) == 0) stop_requested = true;
  }
  return stop_requested;
}

}  // namespace lobatto
