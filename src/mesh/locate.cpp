#include "mesh/locate.h"

#include <algorithm>
#include <limits>

#include "base/election.h"
#include "mesh/nearest_point.h"
#include "mesh/vectors.h"

namespace lobatto {
namespace {

/// How far a curved cell may pass the box around its nodes, as a fraction of its size. A quadratic edge passes by at
/// most 1/8, and a biquadratic face by 9/32.
constexpr double bulge = 0.3;

/// Nearer than this fraction of its size, a point is on a cell.
constexpr double on_cell = 1e-10;

struct Candidate {
  int block = 0;
  int cell = 0;
  Point centre{};
  double size = 0;
  Approach approach;
};

/// The cell, if its box comes near enough to the point.
std::optional<Candidate> candidate_for(const Mesh& mesh, int block, int cell, const Point& point) {
  const auto [lower, upper] = bounding_box(mesh.blocks[block].coordinates_of(cell));
  const Point diagonal = difference(upper, lower);
  const double size = length_of(diagonal);
  const double margin = size * (locate_reach + (mesh.blocks[block].order > 1 ? bulge : 0));
  for (int i = 0; i < mesh.space_dimension; ++i)
    if (!(point[i] >= lower[i] - margin && point[i] <= upper[i] + margin)) return std::nullopt;
  return Candidate{block, cell, plus_scaled(lower, 0.5, diagonal), size, {}};
}

enum class Effort { quick, thorough };

void approach(const Mesh& mesh, Point point, Effort effort, Candidate& candidate) {
  const CellBlock& block = mesh.blocks[candidate.block];
  for (int i = mesh.space_dimension; i < 3; ++i) point[i] = candidate.centre[i];
  const double enough = on_cell * candidate.size + 4 * std::numeric_limits<double>::epsilon() * length_of(point);
  const NearestPoint search(lagrange_element(block.shape, block.order), block.coordinates_of(candidate.cell), point);
  candidate.approach = effort == Effort::quick ? search.quickly(enough) : search.thoroughly(enough);
  if (candidate.approach.distance <= enough) candidate.approach.distance = 0;
}

/// The best candidate of all ranks, among those within `reach` of their size.
std::optional<Location> elect(const Mesh& mesh, std::span<const Candidate> candidates, double reach) {
  std::optional<Location> best;
  std::array<double, 5> best_key{};
  for (const auto& [block, cell, centre, size, found] : candidates) {
    if (!(found.distance <= reach * size)) continue;
    // The children of a refined cell share its number.
    const std::array key{found.distance, static_cast<double>(mesh.blocks[block].source_ids[cell]), centre[0], centre[1],
                         centre[2]};
    if (best && key >= best_key) continue;
    best = Location{mesh.communicator.rank(), block, cell, found.reference, found.distance};
    best_key = key;
  }
  const int rank = rank_with_least(mesh.communicator, best.has_value(), best_key);
  if (rank < 0) return std::nullopt;
  Location winner = best.value_or(Location{});
  mesh.communicator.broadcast(winner, rank);
  return winner;
}

}  // namespace

std::optional<Location> locate(const Mesh& mesh, const Point& point,
                               const std::function<bool(int block, int cell)>& wanted) {
  std::vector<Candidate> candidates;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
      if (const auto candidate = candidate_for(mesh, block, cell, point); candidate && (!wanted || wanted(block, cell)))
        candidates.push_back(*candidate);

  for (Candidate& candidate : candidates) approach(mesh, point, Effort::quick, candidate);
  if (const auto inside = elect(mesh, candidates, 0)) return inside;
  for (Candidate& candidate : candidates) approach(mesh, point, Effort::thorough, candidate);
  return elect(mesh, candidates, locate_reach);
}

}  // namespace lobatto
