#include "estimate/sizes.h"

#include <array>
#include <cmath>

#include "base/large_vector.h"
#include "basis/quadrature.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {

double length_of_entries(std::span<const double> entries) {
  double length = 0;
  for (const double entry : entries) length = std::hypot(length, entry);
  return length;
}

// The cells are picked by their numbers in the file, so that the partition does not matter.
double sampled_scale(const Field& field, const Solution& solution) {
  const Mesh& mesh = *solution.space->mesh;
  const Field whole = whole_of(field);
  std::int64_t count = 0;
  for (const CellBlock& block : mesh.blocks) count += block.count;
  const std::int64_t stride = (mesh.communicator.sum(count) / 2000) | 1;
  std::array<double, 2> sums{};
  mesh.communicator.together([&] {
    for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
      const CellBlock& cells = mesh.blocks[block];
      const Quadrature rule = quadrature_of_degree(cells.shape, 2);
      FieldSampler sampler(whole, solution.nodal(), block, rule.points);
      for (const int cell :
           indices_where(cells.count, [&](int i) { return (cells.source_ids[i] - 1) % stride == 0; })) {
        const std::span<const double> values = sampler(cell);
        const double weight = sampler.solution().map().metrics().front().density.lane[0];
        for (const double value : values) sums[0] += weight * value * value / rule.size();
        sums[1] += weight;
      }
    }
  });
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  return sums[1] > 0 ? std::sqrt(sums[0] / sums[1]) : 0;
}

}  // namespace lobatto
