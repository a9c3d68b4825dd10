#pragma once

#include <span>
#include <vector>

#include "space/space.h"

namespace lobatto {

/// The three products of a flux and a gradient, or of their deviations.
template <class Number>
struct Products {
  Number energy = 0, flux = 0, gradient = 0;

  void add(double factor, const Products& other) {
    energy += factor * other.energy;
    flux += factor * other.flux;
    gradient += factor * other.gradient;
  }
};

/// The means of what the cells give at each vertex, and how widely their fluxes and gradients scatter there. A sample
/// has a flux, a gradient of the same length, and then other numbers.
class VertexScatter {
 public:
  /// The space must outlive this.
  VertexScatter(const Space& vertices, int flux_size, int sample_size);

  /// `samples` is [corner][number], and `nodes` has the corners' vertices. Each vertex takes its samples in this order,
  /// whatever the number of threads.
  void add(std::span<const std::int32_t> nodes, const double* samples);

  /// Takes in the samples of the other ranks. Call it once, after the last add(). Collective.
  void combine_ranks();

  double count(std::int32_t node) const { return row(node)[0]; }
  Products<double> variance(std::int32_t node) const {
    const double* numbers = row(node);
    return {numbers[1] / numbers[0], numbers[2] / numbers[0], numbers[3] / numbers[0]};
  }
  /// Of the other numbers.
  const double* means(std::int32_t node) const { return row(node) + header + 2 * flux_size_; }

 private:
  static constexpr std::size_t header = 4;  ///< the count, and the sums of the products of the deviations

  const double* row(std::int32_t node) const { return &rows_[node * width_]; }

  const Space* vertices_;
  std::size_t flux_size_, width_;
  std::vector<double> rows_;
};

}  // namespace lobatto
