#pragma once

#include <optional>

#include "model/case/case.h"

namespace lobatto {

struct Job;

/// Where a case that names no degree starts.
inline constexpr int first_degree = 2;

/// The quadrature moves by as much as the degree. The document stays as it is.
Case at_degree(Case input, int degree);

/// Where a case starts on this mesh. A solid that is left to choose starts at the order of its geometry's cells, since
/// a lower degree cannot follow a rigid rotation, and gives false stresses on curved walls.
int starting_degree(const Case& input, const Mesh& mesh);

/// The highest that all the mesh's cells have.
int highest_degree(const Mesh& mesh);

/// About the factor by which the unknowns grow from one degree to another.
double growth_with_degree(const Mesh& mesh, int from, int to);

/// If the job restarts and chooses its degree, the one that it had got to. Nothing if that is the first. Collective.
std::optional<int> degree_of_checkpoint(const Job& job);

}  // namespace lobatto
