// Refinement by several levels at once, towards the vertices, edges or faces at which the error gathers.
#pragma once

#include <vector>

#include "io/error_estimate.h"
#include "mesh/adapt/adapt.h"

namespace lobatto {

/// A field of degree 1 that is 1 at each cell's vertices with much error around them, and 0 at those with far less.
/// Collective.
CarriedField find_foci(const Mesh& mesh, const CellNumbers& errors);

/// Whether the field is 1 on only a part of the cell.
bool has_focus(const CarriedField& foci, const Mesh& mesh, int block, int cell);

struct GradedMarks {
  /// [block][cell]. The first halving is of the whole cell, and the others of the pieces that touch its focus.
  CellTable halvings;
  CarriedField foci;
};

/// The cells that there will be at least; a mesh that must stay conforming has more. Collective.
double cells_after(const Mesh& mesh, const GradedMarks& marks);

/// `fields` are replaced by those on the new mesh. Collective, and throws on every rank.
AdaptedMesh refine_graded(const AdaptedMesh& coarse, GradedMarks marks, std::vector<CarriedField>& fields);

}  // namespace lobatto
