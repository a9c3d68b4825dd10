#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "io/report_value.h"
#include "model/fields/solution.h"
#include "physics/solid/connections/rigid_faces.h"

namespace lobatto {

/// Reads the reactions of a solid that has connections. The model must outlive it. All methods are collective.
class ConnectedReactions {
 public:
  explicit ConnectedReactions(const SolidModel& model) : model_(&model) {}

  /// The forces of the supports alone, each at the node where it acts.
  SparseVector of_supports(const Solution& solution);
  /// Those of this rank; see PlaneCouple.
  std::vector<PlaneCouple> couples(const Solution& solution);
  /// The force in each bolt, with tension positive.
  std::vector<double> of_bolts(const Solution& solution);

 private:
  void restrain(const std::shared_ptr<const Space>& space);

  const SolidModel* model_;
  std::shared_ptr<const Space> space_;
  std::vector<Restraint> supports_;  ///< before any nodes were connected
  std::vector<Restraint> links_;
};

/// The sum of the forces in the bolts whose cuts a report names. Collective, and throws on every rank.
std::function<ReportValue(const Solution&)> bind_bolt_force(const ReportEntry& entry, const SolidModel& model);

}  // namespace lobatto
