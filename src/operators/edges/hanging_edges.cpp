#include "operators/edges/hanging_edges.h"

namespace lobatto {

HangingEdges::HangingEdges(const Space& edges)
    : edges_(&edges), hanging_(HangingNodes::of_edges(edges)), absolute_(hanging_.absolute()) {
  if (!edges.mesh->hanging) return;
  master_counts_.resize(edges.count);
  for (const HangingNodes::Term& term : hanging_.terms()) ++master_counts_[term.node];
  combine_shared(edges, std::span(master_counts_), Combine::max);
}

template <class ValueOf>
std::vector<double> HangingEdges::sums_of_halves(const HangingNodes& weights, std::span<const std::uint8_t> is_known,
                                                 const ValueOf& value_of) const {
  std::vector<double> sums(edges_->count);
  for (int edge = 0; edge < edges_->count; ++edge)
    if (master_counts_[edge] == 1 && is_known[edge] != 0) sums[edge] = value_of(edge);
  weights.pass_to_masters(sums);
  return sums;
}

std::vector<int> HangingEdges::infer(std::span<const std::uint8_t> is_known,
                                     std::span<std::vector<double>> fields) const {
  if (!edges_->mesh->hanging) return {};
  const std::vector<double> halves = sums_of_halves(absolute_, is_known, [](int /*edge*/) { return 1.0; });
  std::vector<double> open(edges_->count);
  for (int edge = 0; edge < edges_->count; ++edge) open[edge] = is_known[edge] == 0 && halves[edge] == 0 ? 1 : 0;
  absolute_.interpolate(open);
  std::vector<int> found;
  for (int edge = 0; edge < edges_->count; ++edge)
    if (is_known[edge] == 0 && open[edge] == 0) found.push_back(edge);

  for (std::vector<double>& field : fields) {
    const std::vector<double> sums = sums_of_halves(hanging_, is_known, [&](int edge) { return field[edge]; });
    for (const int edge : found)
      if (!hanging_.hangs(edge)) field[edge] = 2 * sums[edge] / halves[edge];
    std::vector<double> followed = field;
    hanging_.interpolate(followed);
    for (const int edge : found) field[edge] = followed[edge];
  }
  return found;
}

std::vector<double> HangingEdges::jumps(const std::vector<double>& field) const {
  if (!edges_->mesh->hanging) return {};
  std::vector<double> followed = field, all;
  hanging_.interpolate(followed);
  for (int edge = 0; edge < edges_->owned_count; ++edge)
    if (hanging_.hangs(edge)) all.push_back(field[edge] - followed[edge]);
  return all;
}

}  // namespace lobatto
