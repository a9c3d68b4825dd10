#include "model/earlier/transfer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "backends/cpu/host_basis.h"
#include "base/election.h"
#include "base/large_vector.h"
#include "mesh/geometry/vectors.h"
#include "model/earlier/cell_interpolation.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

/// A space in which each cell has nodes of its own. Collective.
Space discontinuous_space(const Mesh& mesh, int degree) {
  Space space;
  space.mesh = &mesh;
  space.degree = degree;
  mesh.communicator.together([&] {
    for (const CellBlock& block : mesh.blocks) {
      const std::int64_t count = std::int64_t{block.count} * lagrange_element(block.shape, degree).size();
      if (space.count + count > std::numeric_limits<std::int32_t>::max())
        throw resource_error("a rank's cells have more than 2^31 nodes between them", "Use more ranks.");
      std::vector<std::int32_t>& nodes = space.cell_nodes.emplace_back(count);
      std::iota(nodes.begin(), nodes.end(), space.count);
      space.owned_count = space.count += static_cast<std::int32_t>(count);
    }
  });
  return space;
}

/// The nodes, moved slightly towards the centre. A field that may jump is sampled there and extrapolated to the nodes,
/// which is exact for the element's functions.
std::vector<Point> just_inside(const Element& element) {
  const Point centre = reference_centre(element.shape());
  std::vector<Point> points = element.nodes();
  for (Point& point : points) point = plus_scaled(point, 1e-6, difference(centre, point));
  return points;
}

std::vector<Point> positions_just_inside(const Space& space) {
  std::vector<Point> positions = unfilled_vector<Point>(space.count);
  for (std::size_t index = 0; index < space.cell_nodes.size(); ++index) {
    const CellBlock& block = space.mesh->blocks[index];
    const GeometryMap map(block.shape, block.order, just_inside(lagrange_element(block.shape, space.degree)));
    for_each_index(block.count, 512, [&](std::int64_t cell) {
      for (int node = 0; node < map.size(); ++node)
        positions[space.cell_nodes[index][cell * map.size() + node]] =
            map.position(block.coordinates_of(static_cast<int>(cell)), node);
    });
  }
  return positions;
}

void extrapolate_to_nodes(const Space& space, std::vector<double>& values) {
  for (std::size_t index = 0; index < space.cell_nodes.size(); ++index) {
    const CellBlock& block = space.mesh->blocks[index];
    const Element& element = lagrange_element(block.shape, space.degree);
    const Basis basis = nodes_from_points(element, just_inside(element));
    for_each_range(block.count, 1024, [&](std::int64_t begin, std::int64_t end) {
      HostBasis<double> to_nodes(basis, 1, contract_plainly<double>);
      std::vector<double> inside(element.size());
      for (std::int64_t cell = begin; cell < end; ++cell) {
        double* const own = &values[space.cell_nodes[index][cell * element.size()]];
        std::copy_n(own, inside.size(), inside.begin());
        to_nodes.evaluate(-1, inside.data(), own);
      }
    });
  }
}

/// Appends the values at the positions to those of `result`, and adds to its figures. It goes in batches, which bound
/// the memory of the search.
void sample_field(StoredField& field, std::span<const Point> positions, std::span<const char> is_needed, bool revolves,
                  TransferredField& result) {
  constexpr std::int64_t batch = 1 << 19;
  const std::int64_t most = field.mesh().communicator.max<std::int64_t>(std::ssize(positions));
  std::vector<double>& values = result.solution.values;
  values.reserve(positions.size());
  for (std::int64_t first = 0; first < most; first += batch) {
    const std::int64_t count = std::clamp<std::int64_t>(std::ssize(positions) - first, 0, batch);
    const StoredField::Samples samples = field.at(tabulated<Point>(count, 1 << 14, [&](std::int64_t i) {
      const Point& at = positions[first + i];
      return revolves ? Point{std::hypot(at[0], at[2]), at[1], 0} : at;
    }));
    for (std::int64_t i = 0; i < count; ++i) {
      if (is_needed[first + i] == 0) continue;
      if (std::isinf(samples.distances[i])) {
        result.stray = result.strays++ == 0 ? positions[first + i] : std::min(result.stray, positions[first + i]);
        continue;
      }
      result.gap = std::max(result.gap, samples.distances[i]);
      result.least = std::min(result.least, samples.values[i]);
      result.most = std::max(result.most, samples.values[i]);
    }
    values.insert(values.end(), samples.values.begin(), samples.values.end());
  }
}

void reduce_figures(TransferredField& result, const Communicator& communicator) {
  result.least = communicator.min(result.least);
  result.most = communicator.max(result.most);
  if (result.least > result.most) result.least = result.most = 0;  // no cell needs it
  result.gap = communicator.max(result.gap);
  if (const int rank = rank_with_least(communicator, result.strays > 0, result.stray); rank >= 0)
    communicator.broadcast(result.stray, rank);
  result.strays = communicator.sum(result.strays);
}

}  // namespace

TransferredField transfer(StoredField& field, const Mesh& mesh, const AtCellNodes<char>& is_needed,
                          const TransferSettings& settings) {
  TransferredField result{{settings.may_jump ? std::make_shared<const Space>(discontinuous_space(mesh, settings.degree))
                                             : shared_space(mesh, settings.degree)}};
  const Space& space = *result.solution.space;
  std::vector<char> needed(space.count);
  for (std::size_t block = 0; block < is_needed.size(); ++block)
    for (std::size_t i = 0; i < is_needed[block].size(); ++i)
      if (is_needed[block][i] != 0) needed[space.cell_nodes[block][i]] = 1;

  sample_field(field, settings.may_jump ? positions_just_inside(space) : node_coordinates(space), needed,
               settings.revolves, result);
  reduce_figures(result, mesh.communicator);
  std::vector<double>& values = result.solution.values;
  for (std::size_t node = 0; node < values.size(); ++node)
    if (needed[node] == 0 && std::isnan(values[node])) values[node] = result.least / 2 + result.most / 2;
  if (settings.may_jump) extrapolate_to_nodes(space, values);
  return result;
}

}  // namespace lobatto
