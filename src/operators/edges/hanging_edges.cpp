#include "operators/edges/hanging_edges.h"

#include <cmath>

#include "base/large_vector.h"

namespace lobatto {

HangingEdges::HangingEdges(const Space& edges, const Space& nodes, std::span<const int> ends)
    : edges_(&edges),
      nodes_(&nodes),
      ends_(ends),
      hanging_(HangingNodes::of_edges(edges)),
      absolute_(hanging_.absolute()) {
  if (!edges.mesh->hanging) return;
  master_counts_.resize(edges.count);
  for (const HangingNodes::Term& term : hanging_.terms()) ++master_counts_[term.node];
  combine_shared(edges, std::span(master_counts_), Combine::max);
}

void HangingEdges::extend_held(std::vector<int>& edges, std::vector<int>& nodes) const {
  if (!edges_->mesh->hanging) return;
  std::vector<std::int32_t> is_held(nodes_->count);
  for (const int node : nodes) is_held[node] = 1;
  for (const std::size_t edge : edges) is_held[ends_[2 * edge]] = is_held[ends_[2 * edge + 1]] = 1;
  combine_shared(*nodes_, std::span(is_held), Combine::max);
  nodes = indices_where(nodes_->count, [&](int node) { return is_held[node] != 0; });
  for (int end = 0; end < std::ssize(ends_); end += 2)
    if (hanging_.hangs(end / 2) && is_held[ends_[end]] != 0 && is_held[ends_[end + 1]] != 0) edges.push_back(end / 2);
}

// A half has the weight 1/2, with the sign of its direction.
std::vector<double> HangingEdges::sums_of_halves(std::vector<double> values, bool is_signed) const {
  for (int edge = 0; edge < edges_->count; ++edge) values[edge] *= master_counts_[edge] == 1 ? 2 : 0;
  (is_signed ? hanging_ : absolute_).pass_to_masters(values);
  return values;
}

std::vector<int> HangingEdges::infer(std::span<const std::uint8_t> is_known,
                                     std::span<std::vector<double>> fields) const {
  if (!edges_->mesh->hanging) return {};
  const std::vector<double> halves = sums_of_halves({is_known.begin(), is_known.end()}, /*is_signed=*/false);
  std::vector<double> lacks_one(edges_->count);
  for (int edge = 0; edge < edges_->count; ++edge)
    lacks_one[edge] = std::lround(halves[edge]) + is_known[edge] == 2 ? 1 : 0;
  absolute_.interpolate(lacks_one);
  std::vector<int> found = indices_where(
      edges_->count, [&](int edge) { return is_known[edge] == 0 && lacks_one[edge] > 0 && master_counts_[edge] < 2; });

  for (std::vector<double>& field : fields) {  // it is 0 where it is not known
    const std::vector<double> sums = sums_of_halves(field, /*is_signed=*/true);
    std::vector<double> rests(edges_->count);
    for (int edge = 0; edge < edges_->count; ++edge) rests[edge] = 2 * (field[edge] - sums[edge]);
    hanging_.interpolate(rests);
    for (const int edge : found) field[edge] = hanging_.hangs(edge) ? rests[edge] : sums[edge];
  }
  return found;
}

std::vector<double> HangingEdges::circulations(const std::vector<double>& field) const {
  if (!edges_->mesh->hanging) return {};
  const std::vector<double> halves = sums_of_halves(std::vector<double>(edges_->count, 1), /*is_signed=*/false);
  const std::vector<double> sums = sums_of_halves(field, /*is_signed=*/true);
  std::vector<double> all;
  for (int edge = 0; edge < edges_->owned_count; ++edge)
    if (halves[edge] > 0) all.push_back(field[edge] - sums[edge]);
  return all;
}

void HangingEdges::make_conforming(std::vector<double>& field) const {
  if (!edges_->mesh->hanging) return;
  std::vector<double> followed = field;
  hanging_.interpolate(followed);
  const std::vector<bool> hangs = HangingNodes::flags(*nodes_);
  std::vector<double> potential(nodes_->count);
  for (int node = 0; node < nodes_->count; ++node) potential[node] = hangs[node] ? -HUGE_VAL : 0;
  // The middles of edges are reached first, and from them the centres of faces.
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (int end = 0; end < std::ssize(ends_); ++end)
      if (const int edge = end / 2; hanging_.hangs(edge) && std::isinf(potential[ends_[end]]))
        potential[ends_[end]] = potential[ends_[end ^ 1]] + (end % 2 == 1 ? 1 : -1) * (field[edge] - followed[edge]);
    combine_shared(*nodes_, std::span(potential), Combine::max);
  }
  for (std::size_t edge = 0; edge < field.size(); ++edge)
    field[edge] -= potential[ends_[2 * edge + 1]] - potential[ends_[2 * edge]];
}

}  // namespace lobatto
