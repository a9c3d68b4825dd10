#include "operators/point_set.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "base/error.h"
#include "basis/series.h"

namespace lobatto {
namespace {

std::shared_ptr<StoredData> keep_on_host(Backend& backend, std::vector<double> numbers) {
  return std::make_shared<StoredData>(
      backend, [&backend, numbers = std::move(numbers)] { return Array<double>(backend.device(), numbers); });
}

int count_of(std::span<const PlacedPoints::Held> points) {
  if (std::ssize(points) > std::numeric_limits<int>::max() - kernels::max_batch_points)
    throw resource_error("a rank's cells hold more than 2^31 points", "Use more ranks.");
  return static_cast<int>(points.size());
}

constexpr int no_cell = -1;

}  // namespace

PointSet::PointSet(Backend& backend, const Mesh& mesh, int block, int size, int room)
    : backend_(&backend),
      size_(size),
      room_(room),
      batches_(std::make_shared<CellSet>(CellSet{&mesh, block, mesh.blocks[block].shape, {}, {}})),
      in_cube_(std::make_shared<std::vector<double>>(Index{size} * mesh.dimension)),
      coordinates_(std::make_shared<StoredData>(
          backend, [&backend, in_cube = in_cube_] { return Array<double>(backend.device(), *in_cube); })),
      weights_(keep_on_host(backend, {})) {}

PointSet::PointSet(Backend& backend, const Mesh& mesh, int block, std::span<const PlacedPoints::Held> points,
                   std::vector<double> weights, bool are_few)
    : PointSet(backend, mesh, block, count_of(points), 0) {
  are_few_ = are_few;
  offsets_ = Array<int>(backend.device(), arrange(points));
  weights_ = keep_on_host(backend, std::move(weights));
}

PointSet::PointSet(Backend& backend, const Mesh& mesh, int block, std::span<const PlacedPoints::Held> points, Room room)
    : PointSet(backend, mesh, block, room.points, room.points) {
  offsets_ = Array<int>(backend.device(), arrange(points));
}

std::vector<int> PointSet::arrange(std::span<const PlacedPoints::Held> points) {
  const int count = count_of(points);
  const auto by_cell = [](const PlacedPoints::Held& a, const PlacedPoints::Held& b) { return a.cell < b.cell; };
  if (count > size_ || !std::is_sorted(points.begin(), points.end(), by_cell))
    throw std::logic_error("a set's points must fit it, and ascend by cell");
  std::vector<int> offsets{0};
  std::vector<int>& cells = batches_->cells;
  cells.clear();
  const auto add_batches = [&](int end_cell, std::size_t least) {
    for (int end = offsets.back(); end < count && points[end].cell < end_cell; offsets.push_back(end)) {
      cells.push_back(points[end].cell);
      const int limit = std::min(count, end + kernels::max_batch_points);
      while (end < limit && points[end].cell == cells.back()) ++end;
    }
    cells.resize(std::max(cells.size(), least), no_cell);
    offsets.resize(cells.size() + 1, offsets.back());
  };
  add_batches(batches_->cell_block().partition_boundary_count, room_);
  batches_->partition_boundary_count = batches_->size();
  add_batches(batches_->cell_block().count, std::size_t{2} * room_);

  const int dimension = dimension_of(batches_->shape);
  for (int i = 0; i < count; ++i) {
    const Point in_cube = to_cube(batches_->shape, points[i].reference);
    for (Index d = 0; d < dimension; ++d) (*in_cube_)[d * size_ + i] = in_cube[d];
  }
  return offsets;
}

void PointSet::move_to(std::span<const PlacedPoints::Held> points) {
  if (room_ == 0) throw std::logic_error("only a set with room can move");
  ++moves_;
  offsets_.upload(arrange(points));
  coordinates_->refresh();
  std::erase_if(followers_, [](const Follower& each) { return each.restriction.expired() || each.space.expired(); });
  for (const Follower& each : followers_) each.restriction.lock()->nodes.upload(nodes_in(*each.space.lock()));
}

std::vector<int> PointSet::nodes_in(const Space& space) const {
  const Index width = lagrange_element(batches_->shape, space.degree).size();
  std::vector<int> nodes(batches_->size() * width, -1);
  for (int batch = 0; batch < batches_->size(); ++batch)
    if (const int cell = batches_->cells[batch]; cell != no_cell)
      std::copy_n(&space.cell_nodes[batches_->block][cell * width], width, &nodes[batch * width]);
  return nodes;
}

Binding PointSet::field(const std::shared_ptr<const Space>& space) const {
  const Element& element = lagrange_element(batches_->shape, space->degree);
  const auto restriction = std::make_shared<Restriction>(Restriction{
      .nodes = Array<int>(backend_->device(), nodes_in(*space)), .cell_nodes = element.size(), .has_gaps = room_ > 0});
  if (room_ > 0) followers_.push_back({restriction, space});
  return {restriction, make_series_basis(element)};
}

std::vector<double> PointSet::rows_of(std::span<const double> numbers, int width) const {
  std::vector<double> rows(Index{size_} * width);
  for (std::size_t i = 0; i < numbers.size(); ++i) rows[i % width * size_ + i / width] = numbers[i];
  return rows;
}

Binding PointSet::data(std::span<const double> numbers, int width) const {
  return stored(keep_on_host(*backend_, rows_of(numbers, width)));
}

std::shared_ptr<PointSet> make_point_set(Backend& backend, const Mesh& mesh, int block,
                                         std::span<const PlacedPoints::Held> points) {
  constexpr Index few = 2000;  // a solve spends less on so many than one kernel takes to compile
  const Index most = mesh.communicator.max(Index{std::ssize(points)});
  if (most == 0) return nullptr;
  return std::make_shared<PointSet>(backend, mesh, block, points, std::vector<double>{}, most <= few);
}

SubOperator at_points(std::string name, std::shared_ptr<const PointSet> points, std::vector<Binding> inputs,
                      std::vector<Binding> outputs) {
  const std::shared_ptr<const CellSet> cells = points->batches();
  SubOperator part{std::move(name),   cells, rule_without_points(cells->shape), {}, std::move(inputs),
                   std::move(outputs)};
  part.points = std::move(points);
  return part;
}

}  // namespace lobatto
