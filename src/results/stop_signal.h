// The signals with which a user or a batch system asks a run to stop at a checkpoint.
#pragma once

namespace lobatto {

/// If the case has steps, SIGTERM and SIGUSR1 stop the run after the current step, with a checkpoint. Otherwise SIGUSR1
/// is ignored.
void listen_for_stop(bool has_steps);

/// Whether such a signal has reached this rank.
bool is_stop_requested();

}  // namespace lobatto
