// Linear constraints between nodes, as a change of basis. The values u at the nodes and the unknowns x are related by
// u = x + W u: an unknown is its node's value, less what the node's masters give it. A slave follows its masters where
// its unknown is fixed at 0. Operators, diagonals, matrices and transfers on Dofs with links all work on x.
#pragma once

#include <memory>
#include <vector>

#include "operators/dofs.h"
#include "operators/sparse/link_matrix.h"

namespace lobatto {

struct Links {
  std::shared_ptr<const LinkMatrix> given;     ///< W
  std::shared_ptr<const LinkMatrix> resolved;  ///< T, with u = x + T x. It is W unless a master is itself a slave
};

/// Makes each slave of the `ties` follow its masters, and adds its entries to the fixed ones. Along a direction in
/// which the Dofs already hold a slave, it keeps its own fixed value instead. The `others` are taken as they are, and
/// the caller has fixed what should be. Masters may be slaves in turn, but a loop throws an Error. Call it at most
/// once, before the Dofs are used. It does nothing if no rank has a term. Collective.
void link_nodes(Dofs& dofs, std::vector<LinkTerm> ties, std::vector<LinkTerm> others = {});

/// Turns unknowns into the values at the nodes, in place. Collective if the Dofs have links; else it does nothing.
template <class Real>
void unknowns_to_values(const Dofs& dofs, Array<Real>& vector) {
  if (dofs.links()) dofs.links()->resolved->add_product(1, vector);
}

/// The reverse. Where the values break a constraint, a slave's unknown is not 0.
template <class Real>
void values_to_unknowns(const Dofs& dofs, Array<Real>& vector) {
  if (dofs.links()) dofs.links()->given->add_product(-1, vector);
}

/// Passes the loads on the slaves to their masters, as an Operator does with its result. The slaves keep theirs too.
template <class Real>
void pass_loads_to_masters(const Dofs& dofs, Array<Real>& loads) {
  if (dofs.links()) dofs.links()->resolved->add_transposed_product(1, loads);
}

/// The values at the nodes, on the host. Collective if the Dofs have links.
std::vector<double> download_values(const Dofs& dofs, const Array<double>& unknowns);

}  // namespace lobatto
