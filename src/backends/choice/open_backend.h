#pragma once

#include <future>
#include <memory>
#include <string>

#include "backends/backend.h"
#include "base/communicator.h"

namespace lobatto {

/// The backend that `--backend NAME` asks for. Its device's loops can run after prepare(). Collective; so are its
/// errors.
std::unique_ptr<Backend> open_backend(const std::string& name, const Communicator& communicator);

/// Starts on another thread the GPU that open_backend would take, which needs a fifth of a second. Once the result is
/// ready, open_backend is quick; it still reports any failure. Collective; an unknown name is an input Error.
std::future<void> start_device(const std::string& name, const Communicator& communicator);

/// Whether `--backend NAME` asks for GPUs, present or not; for `auto`, whether they would be used here. Collective; an
/// unknown name is an input Error.
bool means_gpu(const std::string& name, const Communicator& communicator);

}  // namespace lobatto
