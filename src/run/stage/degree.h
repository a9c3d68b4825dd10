#pragma once

#include "model/case/case.h"

namespace lobatto {

class CheckpointFile;

/// Where a case that names no degree starts.
inline constexpr int first_degree = 2;

/// The quadrature moves by as much as the degree. The document stays as it is.
Case at_degree(Case input, int degree);

/// The highest that all the mesh's cells have.
int highest_degree(const Mesh& mesh);

/// About the factor by which the unknowns grow from one degree to another.
double growth_with_degree(const Mesh& mesh, int from, int to);

/// The degree at which a run that chooses its own has stopped. It is within the mesh's range, whatever the file says.
int degree_of_checkpoint(const CheckpointFile& file, const Mesh& mesh);

}  // namespace lobatto
