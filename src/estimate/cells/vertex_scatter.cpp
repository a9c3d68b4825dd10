#include "estimate/cells/vertex_scatter.h"

#include <algorithm>
#include <bit>

#include "base/large_vector.h"
#include "basis/lanes.h"

namespace lobatto {
namespace {

/// Adds `weight` times the products of the differences between a sample and the means.
template <std::size_t size>
LOBATTO_HD void add_deviations(const double* __restrict sample, const double* __restrict means, double weight,
                               std::size_t residual_size, double* __restrict sums) {
  Products<double> products;
  for (std::size_t i = 0; i < size; ++i) {
    const double flux = sample[i] - means[i], gradient = sample[size + i] - means[size + i];
    products.add(1, {flux * gradient, flux * flux, gradient * gradient});
  }
  sums[0] += weight * products.energy;
  sums[1] += weight * products.flux;
  sums[2] += weight * products.gradient;
  for (std::size_t i = 2 * size, j = i + residual_size; i < 2 * size + residual_size; ++i, ++j) {
    sums[3] += weight * (sample[i] - means[i]) * (sample[i] - means[i]);
    sums[4] += weight * (sample[j] - means[j]) * (sample[j] - means[j]);
  }
}

struct ScatterShare {
  unsigned mask, number;
  std::size_t residual_size;

  bool has(std::int32_t node) const { return (static_cast<unsigned>(node) >> 3 & mask) == number; }
};

/// Welford's update, which keeps the digits of deviations that are tiny beside the means.
template <std::size_t size>
LOBATTO_HD void add_share_of(ScatterShare share, std::span<const std::int32_t> nodes, const double* samples,
                             std::size_t sample_size, double* rows) {
  for (std::size_t corner = 0; corner < nodes.size(); ++corner) {
    if (!share.has(nodes[corner])) continue;
    const double* __restrict sample = samples + corner * sample_size;
    double* __restrict row = rows + nodes[corner] * (VertexScatter::header + sample_size);
    double* means = row + VertexScatter::header;
    const double weight = 1 / ++row[0];
    add_deviations<size>(sample, means, 1 - weight, share.residual_size, row + 1);
    for (std::size_t i = 0; i < 2 * size; ++i) means[i] += weight * (sample[i] - means[i]);
    for (std::size_t i = 2 * size; i < sample_size; ++i) means[i] += weight * (sample[i] - means[i]);
  }
}

LOBATTO_IN_LANES void add_share(ScatterShare share, std::span<const std::int32_t> nodes, const double* samples,
                                std::size_t flux_size, std::size_t sample_size, double* rows) {
  if (flux_size == 3) add_share_of<3>(share, nodes, samples, sample_size, rows);
  if (flux_size == 6) add_share_of<6>(share, nodes, samples, sample_size, rows);
}

}  // namespace

VertexScatter::VertexScatter(const Space& vertices, int flux_size, int residual_size, int sample_size)
    : vertices_(&vertices),
      flux_size_(flux_size),
      residual_size_(residual_size),
      width_(header + sample_size),
      rows_(large_vector<double>(vertices.count * width_)) {}

void VertexScatter::add(std::span<const std::int32_t> nodes, const double* samples) {
  const unsigned shares = std::bit_floor(static_cast<unsigned>(nodes.size() > 4096 ? thread_count() : 1));
  for_each_index(shares, 1, [&](std::int64_t share) {
    add_share({shares - 1, static_cast<unsigned>(share), residual_size_}, nodes, samples, flux_size_, width_ - header,
              rows_.data());
  });
}

void VertexScatter::combine_ranks() {
  if (vertices_->mesh->communicator.size() == 1) return;
  // Only the shared nodes take part, under numbers of their own.
  Space shared{.mesh = vertices_->mesh, .ghost_globals = {}, .cell_nodes = {}, .halo = vertices_->halo};
  std::vector<std::int32_t> nodes = shared.halo.nodes;
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  for (std::int32_t& node : shared.halo.nodes)
    node = static_cast<std::int32_t>(std::ranges::lower_bound(nodes, node) - nodes.begin());

  std::vector<double> totals(nodes.size() * width_), sums(nodes.size() * sum_count);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const double* own = row(nodes[i]);
    totals[i * width_] = own[0];
    for (std::size_t k = header; k < width_; ++k) totals[i * width_ + k] = own[0] * own[k];
  }
  combine_shared(shared, std::span(totals), Combine::sum, static_cast<int>(width_));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const double* own = row(nodes[i]);
    double* total = &totals[i * width_];
    for (std::size_t k = header; k < width_; ++k) total[k] /= std::max(1.0, total[0]);
    std::copy_n(own + 1, sum_count, &sums[sum_count * i]);
    if (flux_size_ == 3) add_deviations<3>(own + header, total + header, own[0], residual_size_, &sums[sum_count * i]);
    if (flux_size_ == 6) add_deviations<6>(own + header, total + header, own[0], residual_size_, &sums[sum_count * i]);
  }
  combine_shared(shared, std::span(sums), Combine::sum, sum_count);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    std::copy_n(&sums[sum_count * i], sum_count, &totals[i * width_ + 1]);
    std::copy_n(&totals[i * width_], width_, &rows_[nodes[i] * width_]);
  }
}

}  // namespace lobatto
