#include "physics/electric/network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/exact_sum.h"

namespace lobatto {
namespace {

void add_to(ExactSum& sum, double term) {
  const ExactSum next = exact_sum(sum.rounded, term);
  sum = {next.rounded, sum.remainder + next.remainder};
}

/// Shares out the total of an eliminated terminal. The largest share takes exactly what the others leave, or the
/// rounding of a current that passes through the network would have to leave by its weakest link to ground.
void pass_on(ExactSum total, const std::vector<double>& shares, double ground_share, std::vector<ExactSum>& totals) {
  const double whole = total.rounded + total.remainder;
  const auto largest = std::max_element(shares.begin(), shares.end());
  const bool ground_takes_rest = largest == shares.end() || *largest < ground_share;
  for (auto share = shares.begin(); share != shares.end(); ++share) {
    if (share == largest && !ground_takes_rest) continue;
    add_to(totals[share - shares.begin()], *share * whole);
    add_to(total, -(*share * whole));
  }
  if (ground_takes_rest) return;
  add_to(total, -(ground_share * whole));
  add_to(totals[largest - shares.begin()], total.rounded);
  add_to(totals[largest - shares.begin()], total.remainder);
}

}  // namespace

Network::Network(const std::vector<std::vector<double>>& responses)
    : links_(responses.size(), std::vector<double>(responses.size())) {
  for (std::size_t i = 0; i < responses.size(); ++i) {
    to_ground_.push_back(-responses[i].back());
    for (std::size_t j = 0; j < i; ++j) {
      // Two solves give each link. The one with the smaller flows has the smaller error, so it counts for more.
      const double of_i = std::abs(responses[i][i]);
      const double of_j = std::abs(responses[j][j]);
      const double sum = of_i + of_j;
      if (sum > 0) links_[i][j] = links_[j][i] = -(of_j / sum * responses[i][j] + of_i / sum * responses[j][i]);
    }
  }
}

double Network::diagonal(std::size_t terminal) const {
  return std::accumulate(links_[terminal].begin(), links_[terminal].end(), to_ground_[terminal]);
}

void Network::eliminate_last() {
  const std::size_t last = links_.size() - 1;
  const double sum = diagonal(last);
  for (std::size_t i = 0; i < last; ++i) {
    const double share = links_[last][i] / sum;
    to_ground_[i] += share * to_ground_[last];
    for (std::size_t j = 0; j < i; ++j) links_[j][i] = links_[i][j] += share * links_[last][j];
  }
  links_.pop_back();
  to_ground_.pop_back();
  for (std::vector<double>& row : links_) row.pop_back();
}

std::vector<double> Network::voltages(const std::vector<double>& totals) const {
  std::vector<ExactSum> sums(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) sums[i] = {totals[i], 0};

  Network rest = *this;
  std::vector<double> found(totals.size());
  std::vector<std::vector<double>> shares(totals.size());  // of each terminal's links to those before it
  for (std::size_t last = totals.size(); last-- > 0; rest.eliminate_last()) {
    const double sum = rest.diagonal(last);
    for (std::size_t i = 0; i < last; ++i) shares[last].push_back(rest.links_[last][i] / sum);
    pass_on(sums[last], shares[last], rest.to_ground_[last] / sum, sums);
    found[last] = (sums[last].rounded + sums[last].remainder) / sum;
  }
  for (std::size_t i = 0; i < found.size(); ++i)
    found[i] = std::inner_product(shares[i].begin(), shares[i].end(), found.begin(), found[i]);
  return found;
}

Network Network::with_shunts(double part) const {
  Network shunted = *this;
  for (std::size_t i = 0; i < to_ground_.size(); ++i) shunted.to_ground_[i] += part * diagonal(i);
  return shunted;
}

std::vector<double> Network::matrix(std::size_t ports) const {
  Network rest = *this;
  while (rest.links_.size() > ports) rest.eliminate_last();
  std::vector<double> entries;
  for (std::size_t i = 0; i < ports; ++i)
    for (std::size_t j = 0; j < ports; ++j) entries.push_back(i == j ? rest.diagonal(i) : 0 - rest.links_[i][j]);
  return entries;
}

}  // namespace lobatto
