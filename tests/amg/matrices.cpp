#include "amg/matrices.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "base/communicator.h"
#include "mesh/geometry/geometry.h"
#include "solvers/amg/petsc_objects.h"

namespace lobatto::test {
namespace {

/// Corner c of a cell is at the far end of direction d if bit d of c is set.
using Corners = std::array<Position, 8>;
using CellMatrix = std::array<std::array<double, 8>, 8>;

/// One quadrature point, where the shape functions have the reference gradients `slopes`.
void add_point(const Corners& corners, const Corners& slopes, int dimension, double weight, CellMatrix& matrix) {
  std::array<Position, 3> tangents{};
  for (int d = 0; d < 3; ++d) {
    if (d >= dimension) tangents[d][d] = 1;
    for (int c = 0; c < 8; ++c)
      for (int i = 0; i < 3; ++i) tangents[d][i] += slopes[c][d] * corners[c][i];
  }
  Corners gradients{};
  for (int d = 0; d < dimension; ++d) {
    const Position normal = cross(tangents[(d + 1) % 3], tangents[(d + 2) % 3]);
    for (int c = 0; c < 8; ++c)
      for (int i = 0; i < 3; ++i) gradients[c][i] += slopes[c][d] * normal[i];
  }
  const double scale = weight / std::abs(lobatto::dot(tangents[0], cross(tangents[1], tangents[2])));
  for (int a = 0; a < 8; ++a)
    for (int b = 0; b < 8; ++b) matrix[a][b] += scale * lobatto::dot(gradients[a], gradients[b]);
}

CellMatrix multilinear_matrix(const Corners& corners, int dimension) {
  const int count = 1 << dimension;
  const double near = (1 + 1 / std::sqrt(3.0)) / 2;
  CellMatrix matrix{};
  for (int point = 0; point < count; ++point) {
    Corners slopes{};
    for (int c = 0; c < count; ++c)
      for (int d = 0; d < dimension; ++d) {
        slopes[c][d] = (c >> d & 1) != 0 ? 1 : -1;
        for (int other = 0; other < dimension; ++other)
          if (other != d) slopes[c][d] *= ((c ^ point) >> other & 1) != 0 ? 1 - near : near;
      }
    add_point(corners, slopes, dimension, 1.0 / count, matrix);
  }
  return matrix;
}

/// A simplex for each path along edges from the first corner to the last.
CellMatrix simplices_matrix(const Corners& corners, int dimension) {
  CellMatrix matrix{};
  std::array path{0, 1, 2};
  do {
    Corners slopes{};
    for (int d = 0, corner = 0; d < dimension; ++d) {
      slopes[0][d] = -1;
      slopes[corner |= 1 << path[d]][d] = 1;
    }
    add_point(corners, slopes, dimension, 1 / std::tgamma(dimension + 1), matrix);
  } while (std::next_permutation(path.begin(), path.begin() + dimension));
  return matrix;
}

/// Nodes are numbered along x first, and so are the 27 places of a stencil.
struct Grid {
  int side, dimension;

  int nodes() const { return static_cast<int>(std::lround(std::pow(side, dimension))); }
  std::array<int, 3> place(int node) const { return {node % side, node / side % side, node / side / side}; }
  int corner(int node, int c) const { return node + (c & 1) + side * ((c >> 1 & 1) + side * (c >> 2)); }
  int neighbour(int node, int s) const { return node + s % 3 - 1 + side * (s / 3 % 3 - 1 + side * (s / 9 - 1)); }
  Position position(int node) const {
    const auto at = place(node);
    return {at[0] / (side - 1.0), at[1] / (side - 1.0), at[2] / (side - 1.0)};
  }
  bool reaches(int node, int layer) const {
    const auto at = place(node);
    return std::find(at.begin(), at.begin() + dimension, layer) != at.begin() + dimension;
  }
  bool on_boundary(int node) const { return reaches(node, 0) || reaches(node, side - 1); }
};

constexpr int stencil_centre = 13;

std::vector<std::array<double, 27>> stencils_of(const Conduction& problem, const Grid& grid) {
  const auto shift = [](int c) { return (c & 1) + 3 * (c >> 1 & 1) + 9 * (c >> 2); };
  const int count = 1 << problem.dimension;
  std::vector<Position> points(grid.nodes());
  for (int node = 0; node < grid.nodes(); ++node) points[node] = problem.warp(grid.position(node));
  std::vector<std::array<double, 27>> stencils(points.size());
  for (int node = 0; node < std::ssize(points); ++node) {
    if (grid.reaches(node, problem.cells)) continue;
    Corners corners{};
    for (int c = 0; c < count; ++c) corners[c] = points[grid.corner(node, c)];
    const CellMatrix matrix = (problem.simplices ? simplices_matrix : multilinear_matrix)(corners, problem.dimension);
    const double scale = problem.conductivity(grid.position(node)) * std::pow(problem.cells, problem.dimension - 2);
    for (int a = 0; a < count; ++a)
      for (int b = 0; b < count; ++b)
        stencils[grid.corner(node, a)][stencil_centre + shift(b) - shift(a)] += scale * matrix[a][b];
  }
  return stencils;
}

}  // namespace

SparseRows assemble(const Conduction& problem) {
  const Grid grid{problem.cells + 1, problem.dimension};
  const auto stencils = stencils_of(problem, grid);
  const auto is_fixed = [&](int node) { return problem.leak == 0 && grid.on_boundary(node); };
  SparseRows matrix;
  matrix.global_rows = matrix.global_columns = grid.nodes();
  for (int node = 0; node < matrix.global_rows; ++node) {
    for (int s = 0; s < 27; ++s) {
      const int other = grid.neighbour(node, s);
      const double value = stencils[node][s];
      if (value == 0) continue;
      matrix.columns.push_back(other);
      if (is_fixed(node) || is_fixed(other)) {
        matrix.values.push_back(other == node ? 1 : 0);
      } else {
        matrix.values.push_back(other == node ? value * (1 + problem.leak) : value);
      }
    }
    matrix.offsets.push_back(std::ssize(matrix.columns));
  }
  return matrix;
}

Position kershaw(const Position& x, double eps) {
  constexpr std::array knots{0.0, 0.0, 1.0, 0.5, 0.0, 1.0, 1.0};
  const int piece = std::min(static_cast<int>(6 * x[0]), 5);
  const double shift = (1 - eps) * (2 * std::lerp(knots[piece], knots[piece + 1], 6 * x[0] - piece) - 1);
  return {x[0], x[1] + shift * std::min(x[1], 1 - x[1]), x[2] + shift * std::min(x[2], 1 - x[2])};
}

Position shaken(const Position& x, double reach) {
  const double phase = 1e4 * lobatto::dot(x, {1.1, 2.3, 3.7});
  const auto noise = [&](double speed) { return reach * std::sin(phase * speed + phase * phase); };
  return {x[0] + noise(1), x[1] + noise(2), x[2] + noise(3)};
}

SparseRows share_of(const SparseRows& whole, bool gap) {
  const auto world = Communicator::world();
  const auto start = [&](int rank) {
    const int skipped = gap && world.size() > 1 ? 1 : 0;
    const double part = std::max(rank - skipped, 0) / static_cast<double>(world.size() - skipped);
    return static_cast<std::int64_t>(static_cast<double>(whole.rows()) * std::pow(part, 1.3));
  };
  const std::int64_t first = start(world.rank()), end = start(world.rank() + 1);
  SparseRows share;
  share.global_rows = share.global_columns = whole.global_rows;
  share.first_row = first;
  for (std::int64_t row = first; row < end; ++row)
    share.offsets.push_back(whole.offsets[row + 1] - whole.offsets[first]);
  share.columns.assign(whole.columns.begin() + whole.offsets[first], whole.columns.begin() + whole.offsets[end]);
  share.values.assign(whole.values.begin() + whole.offsets[first], whole.values.begin() + whole.offsets[end]);
  return share;
}

std::vector<double> random_vector(const SparseRows& matrix, unsigned seed) {
  std::mt19937 generator(seed);
  generator.discard(matrix.first_row);
  std::vector<double> vector(matrix.rows());
  for (double& entry : vector) entry = std::ldexp(static_cast<double>(generator()), -32) - 0.4;
  return vector;
}

DistributedMatrix on_device(const SparseRows& matrix, Device& device) {
  return petsc::to_device(petsc::copy_matrix(matrix, Communicator::world()).get(), device, Communicator::world());
}

std::vector<double> multiply(const SparseRows& matrix, std::span<const double> x) {
  std::vector<double> whole(matrix.global_rows), product(matrix.rows());
  std::copy(x.begin(), x.end(), whole.begin() + matrix.first_row);
  Communicator::world().reduce(std::span(whole), MPI_SUM);
  for (std::int64_t row = 0; row < matrix.rows(); ++row)
    for (std::int64_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      product[row] += matrix.values[k] * whole[matrix.columns[k]];
  return product;
}

double dot(std::span<const double> x, std::span<const double> y) {
  return Communicator::world().sum(std::inner_product(x.begin(), x.end(), y.begin(), 0.0));
}

double relative_distance(std::span<const double> x, std::span<const double> reference) {
  std::vector<double> difference(x.size());
  std::transform(x.begin(), x.end(), reference.begin(), difference.begin(), std::minus());
  return std::sqrt(dot(difference, difference) / dot(reference, reference));
}

int iterations(const SparseRows& matrix,
               const std::function<std::vector<double>(const std::vector<double>&)>& precondition) {
  constexpr int most = 200;
  std::vector<double> residual = random_vector(matrix, 1), direction(residual.size()), image(residual.size());
  const double goal = 1e-16 * dot(residual, residual);
  double energy = 1;
  for (int done = 0; done < most; ++done) {
    if (dot(residual, residual) <= goal) return done;
    const std::vector<double> correction = precondition(residual);
    const double overlap = dot(correction, image) / energy;
    for (std::size_t i = 0; i < residual.size(); ++i) direction[i] = correction[i] - overlap * direction[i];
    image = multiply(matrix, direction);
    energy = dot(direction, image);
    const double length = dot(direction, residual) / energy;
    for (std::size_t i = 0; i < residual.size(); ++i) residual[i] -= length * image[i];
  }
  return most;
}

}  // namespace lobatto::test
