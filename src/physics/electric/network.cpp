#include "physics/electric/network.h"

#include <cmath>
#include <numeric>

namespace lobatto {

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

std::vector<double> Network::voltages(std::vector<double> totals) const {
  Network rest = *this;
  std::vector<std::vector<double>> shares(totals.size());  // of each terminal's links to those before it
  for (std::size_t last = totals.size(); last-- > 0; rest.eliminate_last()) {
    const double sum = rest.diagonal(last);
    for (std::size_t i = 0; i < last; ++i)
      totals[i] += shares[last].emplace_back(rest.links_[last][i] / sum) * totals[last];
    totals[last] /= sum;
  }
  for (std::size_t i = 0; i < totals.size(); ++i)
    totals[i] = std::inner_product(shares[i].begin(), shares[i].end(), totals.begin(), totals[i]);
  return totals;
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
