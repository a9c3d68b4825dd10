#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/supports/held_nodes.h"
#include "model/supports/node_balance.h"
#include "model/supports/resultant.h"

namespace lobatto {

/// A condition whose force is known only as a total at each of its nodes, such as a fixed value.
struct Hold {
  Point direction{1, 0, 0};  ///< of length 1; a scalar solution has only this one
  /// What it keeps the solution at along that direction, if anything. It tells where a point or curve overrides it.
  const Expression* value = nullptr;
};

/// A solution, and what the holds do to it.
struct HeldSolution {
  NodalValues solution;
  /// The force of all the holds on one of their nodes, from the residual; the same on every rank that has the node.
  std::function<Point(std::int32_t node)> total_at;
  /// Fills in the same force per area by the computed flux or stress of the face's cell, less the loads that the face
  /// has under this name. Returns the cell's conductivity or stiffness, which the errors of those values grow with.
  std::function<double(const FaceState& state, std::span<Point> densities)> estimate;
  const MaterialFormulas* formulas = nullptr;  ///< those that the estimate reads
  double value_factor = 1;                     ///< of the holds' values
  Pivot pivot{};
};

/// Divides the nodal totals of a pool of holds among the entities that they hold, for all reports at once.
///
/// A node's total is the sum over its faces of the integral of its basis function times the force per area. Each face
/// takes that integral of the estimate, along the directions that it is held in, and so does each face that bounds held
/// cells. NodeBalance shares the rest by measure times stiffness. Disjoint groups thus add up to the whole, each
/// converges as fast as the estimate does, and the order of the holds does not matter.
///
/// A solution costs time in proportion to the held nodes and the reports' sizes, and a fixed number of messages.
class HoldPool {
 public:
  /// `held` lists the entities of each of the holds. `asked` lists those of each report, and must outlive this.
  HoldPool(std::vector<Hold> holds, EntityIndex held, const EntityIndex& asked, int quadrature);
  HoldPool(const HoldPool&) = delete;
  HoldPool& operator=(const HoldPool&) = delete;

  /// Adds this rank's terms to the total of each report. Every call must be on the same space. Collective.
  void add_to(std::span<Resultant> totals, const HeldSolution& state);

 private:
  std::vector<NodeBalance::Claim> claims_of_shares(const HeldSolution& state) const;
  void add_estimates(const HeldSolution& state, std::span<NodeBalance::Claim> claims) const;
  std::vector<NodeBalance::Division> divide(const HeldSolution& state,
                                            std::span<const NodeBalance::Claim> claims) const;

  std::vector<Hold> holds_;
  EntityIndex held_;
  const EntityIndex* asked_;
  int quadrature_;
  std::optional<HeldNodes> nodes_;  ///< found with the first solution
};

}  // namespace lobatto
