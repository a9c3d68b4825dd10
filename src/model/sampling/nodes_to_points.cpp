#include "model/sampling/nodes_to_points.h"

#include <algorithm>
#include <utility>

#include "basis/dense.h"
#include "model/sampling/lane_products.h"

namespace lobatto {
namespace {

constexpr int value_slot = 3;
constexpr double same_level = 1e-14;

/// out[rest][level] = matrix[level][node] in[node][rest]. The slowest index becomes the fastest, so one loop serves
/// every axis in turn, and its inner loop is always the long one.
template <int nodes>
void contract(const double* __restrict matrix, int levels, const double* __restrict in, std::size_t rest,
              double* __restrict out) {
  for (int level = 0; level < levels; ++level, matrix += nodes) {
    for (std::size_t r = 0; r < rest; ++r) {
      double sum = matrix[0] * in[r];
      for (int node = 1; node < nodes; ++node) sum += matrix[node] * in[node * rest + r];
      out[r * levels + level] = sum;
    }
  }
}

template <int... degrees>
constexpr auto contractions_for(std::integer_sequence<int, degrees...> /*all*/) {
  return std::array{&contract<degrees + 1>...};
}

constexpr auto contractions = contractions_for(std::make_integer_sequence<int, 13>());  ///< by degree

void contract_axis(const double* matrix, std::size_t levels, std::size_t nodes, const double* in, std::size_t rest,
                   double* out) {
  contractions[nodes - 1](matrix, static_cast<int>(levels), in, rest, out);
}

void contract_axis(const double* matrix, std::size_t levels, std::size_t nodes, const Lanes* in, std::size_t rest,
                   Lanes* out) {
  multiply({.matrix = matrix,
            .rows = levels,
            .depth = nodes,
            .columns = rest,
            .matrix_row_stride = nodes,
            .matrix_depth_stride = 1,
            .out_row_stride = 1,
            .out_column_stride = levels},
           in, out);
}

/// out[column][component] = nodal[node][component] table[node][column]
void combine_rows(std::span<const Lanes> nodal, std::size_t components, const double* table, std::span<Lanes> out) {
  const std::size_t rows = out.size() / components;
  multiply({.matrix = table,
            .rows = rows,
            .depth = nodal.size() / components,
            .columns = components,
            .matrix_row_stride = 1,
            .matrix_depth_stride = rows,
            .out_row_stride = components,
            .out_column_stride = 1},
           nodal.data(), out.data());
}

void combine_rows(std::span<const double> nodal, std::size_t /*components*/, const double* __restrict table,
                  std::span<double> out) {
  std::fill(out.begin(), out.end(), 0.0);
  for (const double value : nodal) {
    for (std::size_t column = 0; column < out.size(); ++column) out[column] += value * table[column];
    table += out.size();
  }
}

/// The distinct coordinates along an axis, ascending, as points of the line.
std::vector<Point> levels_along(std::span<const Point> points, int axis) {
  std::vector<Point> levels;
  for (const Point& point : points) levels.push_back({point[axis], 0, 0});
  std::sort(levels.begin(), levels.end());
  const auto same = [](const Point& a, const Point& b) { return b[0] - a[0] < same_level; };
  levels.erase(std::unique(levels.begin(), levels.end(), same), levels.end());
  return levels;
}

}  // namespace

template <class Number>
BasicNodesToPoints<Number>::BasicNodesToPoints(const Element& element, std::span<const Point> points, int components)
    : dimension_(dimension_of(element.shape())),
      size_(static_cast<int>(points.size())),
      components_(components),
      nodes_(element.size()),
      at_nodes_(std::equal(points.begin(), points.end(), element.nodes().begin(), element.nodes().end())) {
  if (find_lattice(element, points)) return;
  const Tabulation table = element.tabulate(points);
  values_ = dense::transposed(table.values, nodes_);
  slopes_ = dense::transposed(table.derivatives, nodes_);
}

template <class Number>
bool BasicNodesToPoints<Number>::find_lattice(const Element& element, std::span<const Point> points) {
  if (!is_tensor(element.shape()) || element.degree() >= std::ssize(contractions)) return false;
  std::array<std::vector<Point>, 3> levels;
  std::size_t lattice_size = 1;
  for (int axis = 0; axis < dimension_; ++axis) {
    levels[axis] = levels_along(points, axis);
    lattice_size *= levels[axis].size();
  }
  if (lattice_size != points.size()) return false;

  const Element& line = lagrange_element(Shape::line, element.degree());
  nodes_ = line.size();
  lattice_indices_.assign(size_, 0);
  int stride = 1;
  std::size_t room = components_;
  for (int axis = 0; axis < dimension_; ++axis) {
    const std::vector<Point>& along = levels[axis];
    for (int point = 0; point < size_; ++point) {
      const auto above = std::upper_bound(along.begin(), along.end(), Point{points[point][axis], 0, 0});
      lattice_indices_[point] += stride * static_cast<int>(above - along.begin() - 1);
    }
    axes_.push_back({static_cast<int>(along.size()), line.tabulate(along)});
    stride *= axes_.back().levels;
    room *= std::max(nodes_, axes_.back().levels);
  }
  stage_.fill(std::vector<Number>(room));
  next_stage_ = stage_;
  return true;
}

template <class Number>
void BasicNodesToPoints<Number>::contract_axes(const Number* nodal, bool differentiate) {
  const auto apply = [this](const double* matrix, int levels, const Number* in, std::size_t rest, Number* out) {
    contract_axis(matrix, levels, nodes_, in, rest, out);
  };
  std::size_t rest = components_;
  for (int axis = 1; axis < dimension_; ++axis) rest *= nodes_;
  for (int axis = dimension_ - 1; axis >= 0; --axis) {
    const auto& [levels, table] = axes_[axis];
    if (differentiate) {
      for (int done = axis + 1; done < dimension_; ++done)
        apply(table.values.data(), levels, stage_[done].data(), rest, next_stage_[done].data());
      apply(table.derivatives.data(), levels, nodal, rest, next_stage_[axis].data());
    }
    if (!differentiate || axis > 0) apply(table.values.data(), levels, nodal, rest, next_stage_[value_slot].data());
    stage_.swap(next_stage_);
    nodal = stage_[value_slot].data();
    rest = rest * levels / nodes_;
  }
}

template <class Number>
void BasicNodesToPoints<Number>::copy_from_lattice(int slot, Number* out) const {
  for (std::size_t component = 0; component < components_; ++component) {
    const Number* lattice = &stage_[slot][component * size_];
    for (int point = 0; point < size_; ++point) out[point * components_ + component] = lattice[lattice_indices_[point]];
  }
}

template <class Number>
void BasicNodesToPoints<Number>::values(std::span<const Number> nodal, std::span<Number> out) {
  if (at_nodes_) {
    std::copy(nodal.begin(), nodal.end(), out.begin());
  } else if (axes_.empty()) {
    combine_rows(nodal, components_, values_.data(), out);
  } else {
    contract_axes(nodal.data(), false);
    copy_from_lattice(value_slot, out.data());
  }
}

template <class Number>
void BasicNodesToPoints<Number>::derivatives(std::span<const Number> nodal, std::span<Number> out) {
  if (axes_.empty()) return combine_rows(nodal, components_, slopes_.data(), out);
  contract_axes(nodal.data(), true);
  for (int axis = 0; axis < dimension_; ++axis) copy_from_lattice(axis, &out[axis * components_ * size_]);
}

template class BasicNodesToPoints<double>;
template class BasicNodesToPoints<Lanes>;

}  // namespace lobatto
