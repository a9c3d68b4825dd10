#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "base/communicator.h"

namespace lobatto {

/// Which ranks wrote a file.
enum class Writers {
  root,                ///< there is one rank, or the file is small
  several,             ///< with MPI-IO
  root_without_locks,  ///< a fallback, because MPI-IO would abort on this file system
  root_without_mpi_io  ///< a fallback, because MPI-IO refused the file
};

/// Writes a new file of sections, and flushes it to the disk. Each section is all ranks' bytes for it, in the order of
/// the ranks. No two ranks write within the same aligned 4 MiB, so the file is right whether locks work or not. Its
/// name must be new too: an NFS client may remember which file had a name before, and write to that one. Collective,
/// and throws on every rank.
Writers write_in_parallel(const std::filesystem::path& file, const Communicator& communicator,
                          std::span<const std::string_view> sections);

}  // namespace lobatto
