#include "operators/point_set.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "backends/grouping.h"
#include "base/error.h"
#include "basis/series.h"

namespace lobatto {
namespace {

std::shared_ptr<StoredData> keep_on_host(Backend& backend, std::vector<double> numbers) {
  return std::make_shared<StoredData>(
      backend, [&backend, numbers = std::move(numbers)] { return Array<double>(backend.device(), numbers); });
}

}  // namespace

PointSet::PointSet(Backend& backend, const Mesh& mesh, int block, std::span<const PlacedPoints::Held> points,
                   std::vector<double> weights, bool are_few)
    : backend_(&backend), size_(static_cast<int>(points.size())), are_few_(are_few) {
  if (std::ssize(points) > std::numeric_limits<int>::max() - kernels::max_batch_points)
    throw resource_error("a rank's cells hold more than 2^31 points", "Use more ranks.");
  const CellBlock& cells = mesh.blocks[block];
  CellSet batches{&mesh, block, cells.shape, {}, {}};
  std::vector<int> offsets{0};
  for (int first = 0, end = 0; first < size_; first = end) {
    const int cell = points[first].cell;
    if (first > 0 && cell < points[first - 1].cell) throw std::logic_error("a set's points must ascend by cell");
    while (end < size_ && points[end].cell == cell) ++end;
    while (offsets.back() < end) {
      offsets.push_back(std::min(end, offsets.back() + kernels::max_batch_points));
      batches.cells.push_back(cell);
    }
    if (cell < cells.rim_count) batches.rim_count = batches.size();
  }
  batches_ = std::make_shared<const CellSet>(std::move(batches));
  offsets_ = Array<int>(backend.device(), offsets);

  const int dimension = dimension_of(cells.shape);
  std::vector<double> coordinates(dimension * points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point in_cube = to_cube(cells.shape, points[i].reference);
    for (int d = 0; d < dimension; ++d) coordinates[d * points.size() + i] = in_cube[d];
  }
  coordinates_ = keep_on_host(backend, std::move(coordinates));
  weights_ = keep_on_host(backend, std::move(weights));
}

Binding PointSet::field(const Space& space) const {
  const Element& element = lagrange_element(batches_->shape, space.degree);
  const std::vector<int>& all = space.cell_nodes[batches_->block];
  std::vector<int> nodes;
  nodes.reserve(batches_->cells.size() * element.size());
  for (const Index cell : batches_->cells)
    nodes.insert(nodes.end(), all.begin() + cell * element.size(), all.begin() + (cell + 1) * element.size());
  return {std::make_shared<const Restriction>(Restriction{Array<int>(backend_->device(), nodes), element.size()}),
          make_series_basis(element)};
}

Binding PointSet::data(std::span<const double> numbers, int width) const {
  std::vector<double> rows(numbers.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i % width * size_ + i / width] = numbers[i];
  return stored(keep_on_host(*backend_, std::move(rows)));
}

SubOperator at_points(std::string name, std::shared_ptr<const PointSet> points, std::vector<Binding> inputs,
                      std::vector<Binding> outputs) {
  const std::shared_ptr<const CellSet>& cells = points->batches();
  SubOperator part{std::move(name),   cells, rule_without_points(cells->shape), {}, std::move(inputs),
                   std::move(outputs)};
  part.points = std::move(points);
  return part;
}

}  // namespace lobatto
