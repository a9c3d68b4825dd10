#include "run/stage/degree.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "basis/element.h"
#include "io/checkpoint/checkpoint_file.h"

namespace lobatto {

Case at_degree(Case input, int degree) {
  constexpr int most_points = 20;
  input.quadrature.value = std::clamp(input.quadrature.value + degree - input.degree.value, 1, most_points);
  input.degree.value = degree;
  return input;
}

int highest_degree(const Mesh& mesh) {
  int highest = std::numeric_limits<int>::max();
  for (const CellBlock& block : mesh.blocks) highest = std::min(highest, max_degree(block.shape));
  return highest;
}

double growth_with_degree(const Mesh& mesh, int from, int to) { return std::pow(1.0 * to / from, mesh.dimension); }

int degree_of_checkpoint(const CheckpointFile& file, const Mesh& mesh) {
  for (int degree = highest_degree(mesh); degree > first_degree; --degree)
    if (file.entry("degree") == std::to_string(degree)) return degree;
  return first_degree;
}

}  // namespace lobatto
