// MPI-IO, with guards against the ways in which ROMIO and Open MPI's ompio abort, hang or lose an error. The file must
// exist. Both functions are collective, and throw on every rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "base/communicator.h"

namespace lobatto {

/// Whether the file is on NFS without byte-range locks, where ROMIO would abort the job at its first write.
bool lacks_locks_for_mpi_io(const std::filesystem::path& file, const Communicator& communicator);

/// Writes each rank's bytes at its own position, and flushes them to the disk. Returns false, with nothing written, if
/// the ranks can open the file but MPI cannot.
bool write_with_mpi_io(const std::filesystem::path& file, const Communicator& communicator, std::int64_t position,
                       std::span<const std::byte> bytes);

}  // namespace lobatto
