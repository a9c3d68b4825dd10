#include "operators/sparse/link_terms.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/exchange.h"

namespace lobatto {
namespace {

void add_link_term(const LinkTerm& term, LinkTerm& sum) {
  if (!term.has_block && !sum.has_block) {
    sum.weight += term.weight;
    return;
  }
  LinkTerm both{sum.slave, sum.master, 1, true};
  for (int k = 0; k < 9; ++k) both.block[k] = sum.entry(k / 3, k % 3) + term.entry(k / 3, k % 3);
  sum = both;
}

/// Weights are ratios of like values, so their scale is 1.
bool is_only_rounding(const LinkTerm& term) {
  for (int k = 0; k < 9; ++k)
    if (!(std::abs(term.entry(k / 3, k % 3)) < 1e-13)) return false;
  return true;
}

}  // namespace

NodeOwners::NodeOwners(const Space& space) : firsts_(space.mesh->communicator.size()) {
  MPI_Allgather(&space.first_global, 1, MPI_INT64_T, firsts_.data(), 1, MPI_INT64_T, space.mesh->communicator.handle());
}

OwnedEntry NodeOwners::operator()(std::int64_t node) const {
  const auto first = std::ranges::upper_bound(firsts_, node) - 1;
  return {static_cast<int>(first - firsts_.begin()), static_cast<int>(node - *first)};
}

LinkTerm chained(const LinkTerm& outer, const LinkTerm& inner) {
  if (!outer.has_block && !inner.has_block) return {outer.slave, inner.master, outer.weight * inner.weight};
  LinkTerm term{outer.slave, inner.master, 1, true};
  for (int k = 0; k < 9; ++k)
    for (int between = 0; between < 3; ++between)
      term.block[k] += outer.entry(k / 3, between) * inner.entry(between, k % 3);
  return term;
}

std::vector<LinkTerm> summed_at_owners(const Space& space, std::vector<LinkTerm> terms) {
  const NodeOwners owners(space);
  Mail<LinkTerm> mail;
  for (const LinkTerm& term : std::exchange(terms, {})) mail[owners(term.slave).rank].push_back(term);
  terms = deliver(space.mesh->communicator, std::move(mail));
  const auto nodes_of = [](const LinkTerm& term) { return std::pair(term.slave, term.master); };
  std::ranges::stable_sort(terms, {}, nodes_of);
  std::vector<LinkTerm> sums;
  for (const LinkTerm& term : terms) {
    if (!sums.empty() && nodes_of(sums.back()) == nodes_of(term)) {
      add_link_term(term, sums.back());
    } else {
      sums.push_back(term);
    }
  }
  std::erase_if(sums, is_only_rounding);
  return sums;
}

std::span<const LinkTerm> terms_of_slave(std::span<const LinkTerm> terms, std::int64_t slave) {
  return {std::ranges::lower_bound(terms, slave, {}, &LinkTerm::slave),
          std::ranges::upper_bound(terms, slave, {}, &LinkTerm::slave)};
}

}  // namespace lobatto
