#include "model/earlier/transfer.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "backends/cpu/host_basis.h"
#include "base/election.h"
#include "base/large_vector.h"
#include "mesh/geometry/vectors.h"
#include "model/earlier/cell_interpolation.h"

namespace lobatto {
namespace {

/// The nodes, moved slightly towards the centre. The field is sampled there and extrapolated to the nodes, which is
/// exact for the element's functions.
std::vector<Point> just_inside(const Element& element) {
  const Point centre = reference_centre(element.shape());
  std::vector<Point> points = element.nodes();
  for (Point& point : points) point = plus_scaled(point, 1e-6, difference(centre, point));
  return points;
}

/// The field just inside the nodes of one block's cells, with NaN beyond its reach. Adds to the figures of `result`.
std::vector<double> sample_block(StoredField& field, const CellBlock& block, int degree,
                                 std::span<const char> is_needed, bool revolves, TransferredField& result) {
  const GeometryMap map(block.shape, block.order, just_inside(lagrange_element(block.shape, degree)));
  const std::int64_t cells_in_batch = (1 << 20) / map.size();
  const int most_cells = field.mesh().communicator.max(block.count);
  std::vector<double> values;
  values.reserve(is_needed.size());
  for (std::int64_t first = 0; first < most_cells; first += cells_in_batch) {
    const std::int64_t cells = std::clamp<std::int64_t>(block.count - first, 0, cells_in_batch);
    const auto position = [&](std::int64_t i) {
      return map.position(block.coordinates_of(static_cast<int>(first + i / map.size())),
                          static_cast<int>(i % map.size()));
    };
    const StoredField::Samples samples = field.at(tabulated<Point>(cells * map.size(), 1 << 12, [&](std::int64_t i) {
      const Point at = position(i);
      return revolves ? Point{std::hypot(at[0], at[2]), at[1], 0} : at;
    }));
    for (std::int64_t i = 0; i < std::ssize(samples.values); ++i) {
      if (is_needed[values.size() + i] == 0) continue;
      if (std::isinf(samples.distances[i])) {
        result.stray = result.strays++ == 0 ? position(i) : std::min(result.stray, position(i));
        continue;
      }
      result.gap = std::max(result.gap, samples.distances[i]);
      result.least = std::min(result.least, samples.values[i]);
      result.most = std::max(result.most, samples.values[i]);
    }
    values.insert(values.end(), samples.values.begin(), samples.values.end());
  }
  return values;
}

/// From just inside the nodes to the nodes. `filling` takes the place of values that are missing and not needed.
void extrapolate(const Element& element, double filling, std::span<const char> is_needed, std::vector<double>& values) {
  const Basis basis = nodes_from_points(element, just_inside(element));
  const std::int64_t nodes = element.size();
  for_each_range(std::ssize(values) / nodes, 1024, [&](std::int64_t begin, std::int64_t end) {
    HostBasis<double> to_nodes(basis, 1, contract_plainly<double>);
    std::vector<double> inside(nodes);
    for (std::int64_t first = begin * nodes; first < end * nodes; first += nodes) {
      for (std::int64_t i = 0; i < nodes; ++i)
        inside[i] = std::isnan(values[first + i]) && is_needed[first + i] == 0 ? filling : values[first + i];
      to_nodes.evaluate(-1, inside.data(), &values[first]);
    }
  });
}

}  // namespace

TransferredField transfer(StoredField& field, const Mesh& mesh, int degree, const AtCellNodes<char>& is_needed,
                          bool revolves) {
  const Communicator& communicator = mesh.communicator;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  TransferredField result{{}, infinity, -infinity};
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block)
    result.values.push_back(sample_block(field, mesh.blocks[block], degree, is_needed[block], revolves, result));
  result.least = communicator.min(result.least);
  result.most = communicator.max(result.most);
  if (result.least > result.most) result.least = result.most = 0;  // no cell needs it
  result.gap = communicator.max(result.gap);
  if (const int rank = rank_with_least(communicator, result.strays > 0, result.stray); rank >= 0)
    communicator.broadcast(result.stray, rank);
  result.strays = communicator.sum(result.strays);
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block)
    extrapolate(lagrange_element(mesh.blocks[block].shape, degree), result.least / 2 + result.most / 2,
                is_needed[block], result.values[block]);
  return result;
}

}  // namespace lobatto
