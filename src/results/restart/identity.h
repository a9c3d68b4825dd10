#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/checkpoint/checkpoint_file.h"
#include "model/case/case.h"
#include "results/restart/case_identity.h"
#include "space/space.h"

namespace lobatto {

/// A key for each of this rank's nodes that does not depend on the partition. It is a hash of the cells around the
/// node. Collective.
std::vector<RowKey> node_keys(const Space& space);

/// The same for a cell. It is a hash of the cell's number in the mesh file and of its nodes' coordinates, in their
/// order, so a cell whose vertices had been reordered would not be taken for the same.
RowKey cell_key(const CellBlock& block, int cell);

/// Entries that tell one problem from another: the mesh, the degree, and the parts of the case that a restart must not
/// change. They do not depend on the partition. Collective.
CheckpointEntries identity_of(const Case& input, const FileDigests& digests, const Space& space);

/// The entry `mesh` of those. Collective.
std::string mesh_fingerprint(const Mesh& mesh);

/// The refusal of a checkpoint. `difference` is such as "another mesh".
Error checkpoint_of_another_problem(const CheckpointFile& file, const std::string& difference);

/// Throws an Error that names the first difference, as far as that can be found without the space.
void require_same_case(const CheckpointFile& file, const std::string& mesh, const Case& input,
                       const FileDigests& digests);

/// The same, and for the rest of the identity.
void require_same_problem(const CheckpointFile& file, const CheckpointEntries& identity, const Case& input,
                          const FileDigests& digests);

}  // namespace lobatto
