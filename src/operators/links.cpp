#include "operators/links.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/exchange.h"
#include "operators/displacements.h"

namespace lobatto {
namespace {

/// The product of two matrices, each as summed_at_owners leaves it. Collective.
std::vector<LinkTerm> product_of_terms(const Space& space, std::span<const LinkTerm> left,
                                       std::span<const LinkTerm> right) {
  const NodeOwners owners(space);
  Mail<LinkTerm> mail;
  for (const LinkTerm& term : left) mail[owners(term.master).rank].push_back(term);
  std::vector<LinkTerm> products;
  for (const LinkTerm& outer : deliver(space.mesh->communicator, std::move(mail)))
    for (const LinkTerm& inner : terms_of_slave(right, outer.master)) products.push_back(chained(outer, inner));
  return summed_at_owners(space, std::move(products));
}

/// T = W + W² + ..., which ends once the longest chain of slaves does. Collective.
std::shared_ptr<const LinkMatrix> resolve_chains(const Dofs& dofs, const std::shared_ptr<const LinkMatrix>& given) {
  constexpr int longest_chain = 8;
  std::vector<LinkTerm> power = given->terms(), sum = power;
  int length = 1;
  for (;; ++length) {
    power = product_of_terms(dofs.space(), power, given->terms());
    if (dofs.communicator().all(power.empty())) break;
    if (length == longest_chain)
      throw input_error(dofs.space().mesh->source, "some nodes are tied to each other in a loop",
                        "Where tied faces meet, let the same part be `with` in each of their entries.");
    sum.insert(sum.end(), power.begin(), power.end());
  }
  if (length == 1) return given;
  return std::make_shared<const LinkMatrix>(dofs.device(), dofs.shared_space(), dofs.components(), std::move(sum));
}

/// Leaves out of the terms the directions in which the Dofs hold their slaves, which this rank owns.
void yield_to_supports(const Dofs& dofs, std::vector<LinkTerm>& ties) {
  const int n = dofs.components();
  const SlantedNodes held = held_nodes(dofs);
  std::map<std::int64_t, const double*> projectors;
  for (std::size_t i = 0; i < held.nodes.size(); ++i)
    projectors[dofs.space().global_number(held.nodes[i])] = &held.projectors[i * n * n];
  for (LinkTerm& term : ties) {
    const auto found = projectors.find(term.slave);
    if (found == projectors.end()) continue;
    LinkTerm projection{term.slave, term.slave, 1, true};
    for (int k = 0; k < n * n; ++k) projection.block[k / n * 3 + k % n] = found->second[k];
    term = chained(projection, term);
  }
}

/// Fixes all entries of the slaves, which this rank owns, on every rank that has them. Collective.
void fix_slaves(Dofs& dofs, std::span<const LinkTerm> ties) {
  const Space& space = dofs.space();
  const int n = dofs.components();
  std::vector<std::int32_t> is_slave(space.count);
  for (const LinkTerm& term : ties) is_slave[term.slave - space.first_global] = 1;
  combine_shared(space, std::span(is_slave), Combine::max);

  std::vector<int> fixed = dofs.fixed();
  for (int entry = 0; entry < space.count * n; ++entry)
    if (is_slave[entry / n] != 0) fixed.push_back(entry);
  std::ranges::sort(fixed);
  fixed.erase(std::unique(fixed.begin(), fixed.end()), fixed.end());
  SlantedNodes slanted;
  auto projector = dofs.slanted().projectors.begin();
  for (const int node : dofs.slanted().nodes) {
    const auto first = std::exchange(projector, projector + Index{n} * n);
    if (is_slave[node] != 0) continue;
    slanted.nodes.push_back(node);
    slanted.projectors.insert(slanted.projectors.end(), first, projector);
  }
  dofs.constrain(std::move(fixed), std::move(slanted));
}

}  // namespace

void link_nodes(Dofs& dofs, std::vector<LinkTerm> ties, std::vector<LinkTerm> others) {
  if (dofs.communicator().all(ties.empty() && others.empty())) return;
  ties = summed_at_owners(dofs.space(), std::move(ties));
  yield_to_supports(dofs, ties);
  fix_slaves(dofs, ties);
  ties.insert(ties.end(), others.begin(), others.end());
  const auto given =
      std::make_shared<const LinkMatrix>(dofs.device(), dofs.shared_space(), dofs.components(), std::move(ties));
  dofs.set_links(std::make_shared<const Links>(Links{given, resolve_chains(dofs, given)}));
}

std::vector<double> download_values(const Dofs& dofs, const Array<double>& unknowns) {
  if (!dofs.links()) return unknowns.download();
  Array<double> values(dofs.device(), unknowns.size());
  values.copy_from(unknowns);
  unknowns_to_values(dofs, values);
  return values.download();
}

}  // namespace lobatto
