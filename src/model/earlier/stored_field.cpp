#include "model/earlier/stored_field.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "backends/cpu/host_basis.h"
#include "base/exchange.h"
#include "base/large_vector.h"
#include "basis/series.h"
#include "io/vtk/cell_layout.h"
#include "kernels/points/chebyshev.h"
#include "mesh/geometry/vectors.h"
#include "mesh/topology/number_index.h"
#include "model/earlier/cell_interpolation.h"

namespace lobatto {
namespace {

constexpr std::int64_t stored_cells_in_range = 256;

/// Moves the cells' values and positions from the file's equispaced points to the element's nodes.
void move_to_nodes(vtk::StoredCells& cells) {
  const Element& element = lagrange_element(cells.shape, cells.order);
  const std::vector<Point> points = vtk::cell_layout(cells.shape, cells.order).points;
  const Basis basis = nodes_from_points(element, points);
  if (basis.is_collocated()) return;
  const std::size_t nodes = element.size();
  std::vector<Point> positions = unfilled_vector<Point>(cells.numbers.size() * nodes);
  std::vector<double> values = unfilled_vector<double>(positions.size());
  for_each_range(std::ssize(cells.numbers), stored_cells_in_range, [&](std::int64_t begin, std::int64_t end) {
    HostBasis<double> to_nodes(basis, 4, contract_plainly<double>);
    std::vector<double> given(4 * points.size()), found(4 * nodes);
    for (std::int64_t cell = begin; cell < end; ++cell) {
      // Differences from the first point keep the digits of a mesh far from the origin.
      const std::size_t first = cell * points.size();
      const Point& origin = cells.positions[first];
      for (std::size_t i = 0; i < points.size(); ++i) {
        std::ranges::copy(difference(cells.positions[first + i], origin), &given[4 * i]);
        given[4 * i + 3] = cells.values[first + i] - cells.values[first];
      }
      to_nodes.evaluate(-1, given.data(), found.data());
      for (std::size_t i = 0; i < nodes; ++i) {
        positions[cell * nodes + i] = plus_scaled(origin, 1, {found[4 * i], found[4 * i + 1], found[4 * i + 2]});
        values[cell * nodes + i] = cells.values[first] + found[4 * i + 3];
      }
    }
  });
  cells.positions = std::move(positions);
  cells.values = std::move(values);
}

/// The coordinates of the same cells at a lower order, if that loses only round-off.
std::optional<std::vector<Point>> at_lower_order(const CellBlock& block, int order) {
  const GeometryMap down(block.shape, block.order, lagrange_element(block.shape, order).nodes());
  const GeometryMap up(block.shape, order, lagrange_element(block.shape, block.order).nodes());
  std::vector<Point> coordinates = unfilled_vector<Point>(std::size_t{1} * block.count * down.size());
  std::atomic<bool> fits = true;
  for_each_index(block.count, stored_cells_in_range, [&](std::int64_t cell) {
    if (!fits) return;
    const std::span<const Point> given = block.coordinates_of(static_cast<int>(cell));
    const std::span<Point> fewer = std::span(coordinates).subspan(cell * down.size(), down.size());
    for (int node = 0; node < down.size(); ++node) fewer[node] = down.position(given, node);
    const auto [lower, upper] = bounding_box(fewer);
    const double round_off = 1e-11 * length_of(difference(upper, lower)) + 1e-13 * length_of(upper);
    for (int node = 0; node < up.size(); ++node)
      if (length_of(difference(up.position(fewer, node), given[node])) > round_off) fits = false;
  });
  return fits ? std::optional(std::move(coordinates)) : std::nullopt;
}

/// A file's cells have the solution's degree, but points are located far sooner at the mesh's own order.
void lower_the_order(CellBlock& block, const Communicator& communicator) {
  for (int order = 1; order < block.order; ++order) {
    std::optional<std::vector<Point>> coordinates;
    communicator.together([&] { coordinates = at_lower_order(block, order); });
    if (!communicator.all(coordinates.has_value())) continue;
    block.coordinates = std::move(coordinates).value_or(std::vector<Point>());
    block.order = order;
  }
}

/// The first value that was met at each of many places, and the most that a later one differed from it.
class VertexValues {
 public:
  struct Entry {
    std::int64_t place = 0;
    double value = 0;
  };

  void add(const Entry& entry) {
    const std::int32_t index = places_.add(entry.place);
    if (index == std::ssize(entries)) entries.push_back(entry);
    widest_jump = std::max(widest_jump, std::abs(entry.value - entries[index].value));
  }

  std::vector<Entry> entries;
  double widest_jump = 0;

 private:
  NumberIndex places_;
};

/// Numbers the boxes of a fine lattice, whose planes are unlikely to pass through a mesh's vertices.
std::int64_t lattice_place(const Point& offset, double spacing) {
  std::uint64_t hash = 0;
  for (const double coordinate : offset)
    hash = (hash ^ (hash >> 29) ^ static_cast<std::uint64_t>(coordinate / spacing + 0.618)) * 0x9e3779b97f4a7c15;
  return static_cast<std::int64_t>(hash >> 1);
}

}  // namespace

StoredField::StoredField(std::vector<vtk::StoredCells> cells, const Communicator& communicator) {
  mesh_.communicator = communicator;
  mesh_.space_dimension = 3;
  for (vtk::StoredCells& stored : cells) {
    communicator.together([&] { move_to_nodes(stored); });
    CellBlock& block = mesh_.blocks.emplace_back();
    block.shape = stored.shape;
    block.order = stored.order;
    block.count = static_cast<int>(stored.numbers.size());
    block.coordinates = std::move(stored.positions);
    block.source_ids = std::move(stored.numbers);
    lower_the_order(block, communicator);
    mesh_.dimension = dimension_of(stored.shape);
    degree_ = std::max(degree_, stored.order);
    values_.push_back(std::move(stored.values));
    elements_.push_back(&lagrange_element(stored.shape, stored.order));
    series_.push_back(make_series_basis(*elements_.back()));
  }
}

bool StoredField::jumps() const {
  const Communicator& communicator = mesh_.communicator;
  const BoundingBox box = bounding_box(mesh_);
  const double spacing = 1.2345e-8 * length_of(difference(box.upper, box.lower));
  if (!(spacing > 0)) return true;
  VertexValues own, gathered;
  for (std::size_t index = 0; index < mesh_.blocks.size(); ++index) {
    const CellBlock& block = mesh_.blocks[index];
    const Element& geometry = lagrange_element(block.shape, block.order);
    const Element& element = *elements_[index];
    const auto vertices = std::ssize(reference_cell(block.shape).vertices);
    for (int cell = 0; cell < block.count; ++cell)
      for (int vertex = 0; vertex < vertices; ++vertex)
        own.add(
            {lattice_place(difference(block.coordinates_of(cell)[geometry.closure(0, vertex)[0]], box.lower), spacing),
             values_[index][cell * element.nodes().size() + element.closure(0, vertex)[0]]});
  }
  Mail<VertexValues::Entry> mail;
  double largest = 0;
  for (const VertexValues::Entry& entry : own.entries) {
    mail[home_rank(entry.place, communicator)].push_back(entry);
    largest = std::max(largest, std::abs(entry.value));
  }
  for (const VertexValues::Entry& entry : deliver(communicator, std::move(mail))) gathered.add(entry);
  return communicator.max(std::max(own.widest_jump, gathered.widest_jump)) > 1e-11 * communicator.max(largest);
}

/// A search that reaches beyond the cells has more of them to try, so it is only for the points that need it.
std::vector<Location> StoredField::locate(std::span<const Point> points) {
  if (!inside_) inside_.emplace(mesh_, CellFilter(), 0);
  std::vector<Location> locations = inside_->locate(points);
  const std::vector<int> missed =
      indices_where(static_cast<int>(points.size()), [&](int point) { return !locations[point].found(); });
  if (mesh_.communicator.all(missed.empty())) return locations;
  if (!nearby_) nearby_.emplace(mesh_, CellFilter(), reach);
  const std::vector<Location> nearest =
      nearby_->locate(tabulated<Point>(std::ssize(missed), 1 << 14, [&](std::int64_t i) { return points[missed[i]]; }));
  for (std::size_t i = 0; i < missed.size(); ++i) locations[missed[i]] = nearest[i];
  return locations;
}

/// As operators at points do, it takes each cell from its nodes to a Chebyshev series, and sums that at the points.
std::vector<double> StoredField::evaluate(const PlacedPoints& points) const {
  std::vector<double> values = unfilled_vector<double>(points.held().size());
  for (int block = 0; block < std::ssize(mesh_.blocks); ++block) {
    const std::span<const PlacedPoints::Held> held = points.held_in(block);
    double* const found = values.data() + (held.data() - points.held().data());
    const Shape shape = mesh_.blocks[block].shape;
    const Basis& series = *series_[block];
    const kernels::SeriesSizes sizes{series.dimension, series_length(series)};
    for_each_range(std::ssize(held), 1 << 14, [&](std::int64_t begin, std::int64_t end) {
      HostBasis<double> to_series(series, 1, contract_plainly<double>);
      std::vector<double> coefficients(series.cell_points());
      for (std::int64_t i = begin; i < end; ++i) {
        if (const std::size_t cell = held[i].cell; i == begin || held[i].cell != held[i - 1].cell)
          to_series.evaluate(-1, &values_[block][cell * series.cell_nodes()], coefficients.data());
        found[i] = sizes.value(coefficients.data(), to_cube(shape, held[i].reference).data());
      }
    });
  }
  return values;
}

StoredField::Samples StoredField::at(std::span<const Point> points) {
  const std::vector<Location> locations = locate(points);
  const PlacedPoints placed(mesh_.communicator, locations);
  return {placed.to_requesters(evaluate(placed)), tabulated<double>(std::ssize(points), 1 << 14, [&](std::int64_t i) {
            return locations[i].found() ? locations[i].distance : std::numeric_limits<double>::infinity();
          })};
}

}  // namespace lobatto
