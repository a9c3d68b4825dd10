#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/supports/node_balance.h"
#include "model/supports/resultant.h"
#include "model/supports/support_nodes.h"

namespace lobatto {

/// A condition whose reaction is known only as a total at each of its nodes, such as a fixed value.
struct Constraint {
  Point direction{1, 0, 0};  ///< a unit vector; a scalar solution has only the default
  /// The prescribed value along that direction, if there is one. Comparing it with the solution shows where a fixed
  /// point or curve overrides this constraint.
  const Expression* value = nullptr;
  /// If set, it replaces `direction`: that at a node of the entity's own element of this degree.
  std::function<Point(const Entity& entity, int degree, int node)> direction_at = nullptr;
};

/// A solution, and the reactions of its constraints.
struct ReactionState {
  NodalValues solution;
  /// The total reaction at a constrained node, from the residual. It is the same on every rank that has the node.
  std::function<Point(std::int32_t node)> total_at;
  /// Fills in an estimate of the reaction per area: the computed flux or stress of the face's cell, less the loads on
  /// the face. Returns the cell's conductivity or stiffness, which the estimate's error is proportional to.
  std::function<double(const FaceState& state, std::span<Point> densities)> estimate;
  const MaterialFormulas* formulas = nullptr;  ///< the formulas that `estimate` reads
  double value_factor = 1;                     ///< multiplies the constraints' values
  Pivot pivot{};
};

/// Divides the nodal reactions of a set of constraints among the constrained entities, for all reports at once.
///
/// A node's reaction is the sum, over its faces, of the integral of its basis function times the force per area. Each
/// constrained face, and each face that bounds constrained cells, takes that integral of the estimate along its
/// constrained directions. NodeBalance divides the remainder in proportion to measure times stiffness. So disjoint
/// groups add up to the total, each converges as fast as the estimate, and the order of the constraints does not
/// matter.
///
/// The time for a solution is proportional to the number of constrained nodes and the reports' sizes. The number of
/// messages is fixed.
class ReactionSplitter {
 public:
  /// `constrained` lists the entities of each constraint. `reported` lists those of each report, and must outlive this
  /// object.
  ReactionSplitter(std::vector<Constraint> constraints, EntityIndex constrained, const EntityIndex& reported,
                   int quadrature);
  ReactionSplitter(const ReactionSplitter&) = delete;
  ReactionSplitter& operator=(const ReactionSplitter&) = delete;

  /// Adds this rank's terms to the total of each report. Every call must be on the same space. Collective.
  void add_to(std::span<Resultant> totals, const ReactionState& state);

 private:
  std::vector<NodeBalance::Claim> claims_of_shares(const ReactionState& state) const;
  void add_estimates(const ReactionState& state, std::span<NodeBalance::Claim> claims) const;
  std::vector<NodeBalance> balances_of(std::span<const NodeBalance::Claim> claims) const;
  std::function<Point(std::int32_t node)> totals_at_nodes(const ReactionState& state,
                                                          std::span<const NodeBalance> balances) const;

  std::vector<Constraint> constraints_;
  EntityIndex constrained_;
  const EntityIndex* reported_;
  int quadrature_;
  std::optional<SupportNodes> nodes_;  ///< found with the first solution
};

}  // namespace lobatto
