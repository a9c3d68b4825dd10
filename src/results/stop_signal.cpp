#include "results/stop_signal.h"

#include <atomic>
#include <csignal>

namespace lobatto {
namespace {

std::atomic<bool> stop_requested = false;

void request_stop(int /*signal*/) { stop_requested = true; }

}  // namespace

void listen_for_stop(bool has_steps) {
  struct sigaction action {};
  action.sa_handler = has_steps ? request_stop : SIG_IGN;
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
  if (has_steps) sigaction(SIGTERM, &action, nullptr);
}

bool is_stop_requested() { return stop_requested; }

}  // namespace lobatto
