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
/// has a flux and a gradient; and then perhaps their residuals, such as the divergences, and other numbers.
class VertexScatter {
 public:
  /// The space must outlive this.
  VertexScatter(const Space& vertices, int flux_size, int residual_size, int sample_size);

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
  /// The same for the residuals, which have no energy.
  Products<double> residual_variance(std::int32_t node) const {
    const double* numbers = row(node);
    return {0, numbers[4] / numbers[0], numbers[5] / numbers[0]};
  }
  /// From the residuals on.
  const double* means(std::int32_t node) const { return row(node) + header + 2 * flux_size_; }

  /// A vertex has its count, the sums of the products of the deviations, and then its means.
  static constexpr std::size_t sum_count = 5, header = 1 + sum_count;

 private:
  const double* row(std::int32_t node) const { return &rows_[node * width_]; }

  const Space* vertices_;
  std::size_t flux_size_, residual_size_, width_;
  std::vector<double> rows_;
};

}  // namespace lobatto
