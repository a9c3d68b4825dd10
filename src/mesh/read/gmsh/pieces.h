// Telling one piece of a mesh that Gmsh has split into files from a partitioned mesh that is saved whole.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "mesh/read/gmsh/outline.h"

namespace lobatto::gmsh {

/// What $PartitionedEntities says, in version 4.
struct PartitionedEntities {
  Place place;
  std::int64_t partitions = 1;
  std::map<MeshSlice::Label, int> owners;  ///< of the entities that lie in one partition
};

/// Throws an input error if the file has the cells of only some partitions.
void require_all_partitions(const PartitionedEntities& entities, const Outline& outline);

/// The same for version 2, where each element names its partition. It moves the scanner.
void require_all_partitions(Scanner& in, const std::string& file, const Outline& outline);

}  // namespace lobatto::gmsh
