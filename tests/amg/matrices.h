#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "operators/sparse/distributed_matrix.h"
#include "space/sparse_rows.h"

namespace lobatto::test {

using Position = std::array<double, 3>;

/// Conduction with elements of degree 1 on the unit line, square or cube.
struct Conduction {
  int cells = 1;  ///< along an edge
  int dimension = 3;
  bool simplices = false;
  std::function<Position(const Position&)> warp = [](const Position& x) { return x; };
  std::function<double(const Position&)> conductivity = [](const Position& /*corner*/) { return 1.0; };
  /// Added to every diagonal entry, relative to that entry. With none, the boundary has identity rows.
  double leak = 0;
};

/// All its rows, with entries of order 1.
SparseRows assemble(const Conduction& problem);

/// The Kershaw mesh of the bake-off problems.
Position kershaw(const Position& x, double eps);

/// Moves a point at random by up to `reach` in each direction.
Position shaken(const Position& x, double reach);

/// This rank's rows, in unequal shares; with `gap`, the first of several ranks has none.
SparseRows share_of(const SparseRows& whole, bool gap = false);

/// This rank's entries of a seeded random vector that is the same on any number of ranks.
std::vector<double> random_vector(const SparseRows& matrix, unsigned seed);

/// These are collective.
DistributedMatrix on_device(const SparseRows& matrix, Device& device);
std::vector<double> multiply(const SparseRows& matrix, std::span<const double> x);
double dot(std::span<const double> x, std::span<const double> y);
double relative_distance(std::span<const double> x, std::span<const double> reference);

/// How many steps of flexible CG reduce a random residual by 1e-8; 200 if that many do not.
int iterations(const SparseRows& matrix,
               const std::function<std::vector<double>(const std::vector<double>&)>& precondition);

}  // namespace lobatto::test
