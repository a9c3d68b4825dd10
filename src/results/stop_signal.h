// How a user or a batch system asks a run to stop at a checkpoint.
#pragma once

#include "base/communicator.h"

namespace lobatto {

/// Makes SIGUSR1 a request to stop, so that it no longer kills the process. It is safe to call before any constructor.
void catch_early_stop_signal();

/// If the run can stop, SIGTERM and SIGUSR1 ask the run to stop with a checkpoint, and so does the file that
/// $LOBATTO_STOP_FILE names, once it exists. Otherwise SIGUSR1 is ignored. A signal that the launcher has blocked
/// arrives now.
void listen_for_stop(bool can_stop, const Communicator& communicator);

/// Whether SIGTERM is such a request from now on, or ends the process.
void defer_termination(bool defers);

/// Whether such a request has reached this rank. Only rank 0 looks for the file.
bool is_stop_requested();

}  // namespace lobatto
