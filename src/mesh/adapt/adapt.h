// Local refinement.
#pragma once

#include <span>

#include "mesh/plex/distribute.h"

namespace lobatto {

/// A mesh, with what its next local refinement must know of the earlier ones.
struct AdaptedMesh {
  Mesh mesh;
  CellData lineage{};  ///< empty, on every rank, until the first local refinement
};

/// A field that follows its cells through refinement, exactly.
struct CarriedField {
  int degree = 0;  ///< 0 for numbers that children copy from their parent
  int components = 1;
  CellData values{};  ///< [block][cell][node of lagrange_element(shape, degree)][component]
};

/// Such a mesh is bisected, and stays conforming. Any other gets hanging vertices, and keeps its lineage with them.
bool has_only_simplices(const Mesh& mesh);

/// Halves the size of each cell at least halvings[block][cell] times, and that of other cells as far as the mesh needs
/// it. Children keep their parent's geometry, groups and source. If that leaves the ranks out of balance, the cells are
/// partitioned anew. `fields` are replaced by those on the new mesh. One call halves a cell 16 times at most, and never
/// to under 1e-11 of its distance from the origin. Collective, and throws on every rank.
///
/// A mesh with periodic sides must be of simplices alone, since nothing can hang on those.
AdaptedMesh refine_marked(const AdaptedMesh& coarse, CellTable halvings, std::span<CarriedField> fields = {});

}  // namespace lobatto
