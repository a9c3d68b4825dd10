#include "run/stage/degree.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "basis/element.h"
#include "results/job.h"
#include "results/restart/checkpoint_folder.h"

namespace lobatto {

Case at_degree(Case input, int degree) {
  constexpr int most_points = 20;
  input.quadrature.value = std::clamp(input.quadrature.value + degree - input.degree.value, 1, most_points);
  input.degree.value = degree;
  return input;
}

int starting_degree(const Case& input, const Mesh& mesh) {
  int degree = input.degree.value;
  if (!input.accuracy.chooses_degree || !input.mesh.meshing || !input.study.is_among({"elasticity", "hyperelasticity"}))
    return degree;
  for (const CellBlock& block : mesh.blocks)
    degree = std::max(degree, std::min(block.order, mesh.dimension == 3 ? 4 : 6));
  return degree;
}

int highest_degree(const Mesh& mesh) {
  int highest = std::numeric_limits<int>::max();
  for (const CellBlock& block : mesh.blocks) highest = std::min(highest, max_degree(block.shape));
  return highest;
}

double growth_with_degree(const Mesh& mesh, int from, int to) { return std::pow(1.0 * to / from, mesh.dimension); }

std::optional<int> degree_of_checkpoint(const Job& job) {
  if (!job.restart || !job.input.has_steps || !job.input.accuracy.chooses_degree) return std::nullopt;
  const Communicator& communicator = job.mesh.communicator;
  const std::filesystem::path path = checkpoint_state_file(job.folder->path());
  if (!communicator.any(communicator.is_root() && is_checkpoint_file(path))) return std::nullopt;
  const CheckpointFile file(path, communicator);
  for (int degree = highest_degree(job.mesh); degree > first_degree; --degree)
    if (file.entry("degree") == std::to_string(degree)) return degree;
  return std::nullopt;
}

}  // namespace lobatto
