#include "operators/hanging_links.h"

#include <utility>

namespace lobatto {

std::vector<LinkTerm> hanging_links(const HangingNodes& hanging, const Space& space) {
  std::vector<LinkTerm> links;
  links.reserve(hanging.terms().size());
  for (const HangingNodes::Term& term : hanging.terms())
    links.push_back({space.global_number(term.node), hanging.masters()[term.master].global, term.weight});
  return links;
}

void link_hanging_nodes(Dofs& dofs, std::vector<LinkTerm> ties, std::vector<LinkTerm> others) {
  std::vector<LinkTerm> all = hanging_links(HangingNodes(dofs.space()), dofs.space());
  all.insert(all.end(), ties.begin(), ties.end());
  link_nodes(dofs, std::move(all), std::move(others));
}

}  // namespace lobatto
