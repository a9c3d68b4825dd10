#pragma once

#include <memory>
#include <span>

#include "operators/node_coupling.h"
#include "physics/solid/contact/coulomb.h"
#include "physics/solid/contact/node_map.h"

namespace lobatto {

/// A block for each contact point, which several couplings may share.
class PointBlocks {
 public:
  PointBlocks(Device& device, std::size_t count);

  void assign(std::vector<PointBlock> blocks);
  std::span<const PointBlock> on_host() const { return host_; }
  const double* on_device() const { return device_.data(); }

 private:
  std::vector<PointBlock> host_;
  Array<double> device_;
};

/// B and its transpose. B takes the displacements of one space to the motions of the contact points.
struct ContactMotions {
  /// Collective.
  ContactMotions(std::shared_ptr<Dofs> unknowns, NodeMap rows);

  /// loads += Bᵀ forces. Collective.
  template <class Real>
  void add_forces(const Array<Real>& forces, Array<Real>& loads) {
    to_nodes.add(forces, loads);
    if (dofs->communicator().size() > 1) dofs->spread_owned(loads);
  }

  std::shared_ptr<Dofs> dofs;
  NodeMap to_points;
  NodeMap to_nodes;
};

/// The term Bᵀ C B x, with the blocks C.
std::shared_ptr<NodeCoupling> contact_springs(std::shared_ptr<ContactMotions> motions,
                                              std::shared_ptr<const PointBlocks> by_motion);

/// The term Bᵀ (C B x + E S y), where y is the product of the form's parts, and S takes it to the contact points.
std::shared_ptr<NodeCoupling> contact_jacobian(std::shared_ptr<ContactMotions> motions,
                                               std::shared_ptr<const PointBlocks> by_motion,
                                               std::shared_ptr<NodeMap> residuals,
                                               std::shared_ptr<const PointBlocks> by_residual);

}  // namespace lobatto
