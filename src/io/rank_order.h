#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "base/communicator.h"

namespace lobatto {

using AppendBytes = std::function<void(std::string_view bytes)>;

/// Appends to `file` what each rank's `produce` passes to its argument, in the order of the ranks. Only rank 0 opens
/// the file: an NFS client that had cached its size or its last page would not see what another has appended. The
/// others send it a megabyte at a time. Returns the file's new size. `produce` must not communicate. Collective, and
/// throws on every rank.
std::int64_t append_in_rank_order(const std::filesystem::path& file, const Communicator& communicator,
                                  const std::function<void(const AppendBytes&)>& produce);

}  // namespace lobatto
