#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mesh/adapt/adapt.h"
#include "mesh/mesh_source.h"
#include "support/expectations.h"

namespace lobatto::test {

MeshSource box_source(std::vector<int> cells, Shape shape);
MeshSource file_source(const std::filesystem::path& file);

/// On all ranks.
Mesh load(const MeshSource& source);

/// The refusal() of load().
std::string input_error_of(const MeshSource& source);

const Group& group_named(const Mesh& mesh, std::string_view name, int dimension);
std::int64_t global_size(const Mesh& mesh, const Group& group);

/// Checks what mesh.h promises: valid cells, the partition boundary first, sorted members, and cells that agree on
/// where every node that they share lies.
void expect_sound(const Mesh& mesh);

/// Halves about one cell in `one_in`, some of them twice. A cell's mark depends on the seed and on its place alone.
CellTable scattered_marks(const Mesh& mesh, int seed, int one_in);

/// Checks that a mesh with no hanging vertex has come of `coarse`, with the same measures in all its groups.
void expect_conforming_refinement(const Mesh& coarse, const Mesh& fine);

}  // namespace lobatto::test
