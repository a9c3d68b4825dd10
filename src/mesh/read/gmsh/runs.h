#pragma once

#include <span>

#include "base/election.h"
#include "base/mapped_file.h"
#include "mesh/read/gmsh/records.h"

namespace lobatto::gmsh {

/// Adds the records of this rank's runs to the slice, which must have the file's name and periods. They are read on
/// all threads. It stops at the first fault, and notes that under the run's position in the file.
void read_runs(const MappedFile& file, std::span<const Run> runs, MeshSlice& slice, FirstError& first);

}  // namespace lobatto::gmsh
