// Latent heat that is lumped at the nodes: see kernels/laws/nodal_melting.h. Everything is collective.
#pragma once

#include <memory>
#include <vector>

#include "physics/heat/balance.h"
#include "physics/heat/forms.h"

namespace lobatto {

class NodalMeltingTerms {
 public:
  NodalMeltingTerms(const HeatSpaces& spaces, double scale);

  void set_stage_time(const StageTime& stage_time);
  /// `start` is the rise at the start of the step.
  void add_to(HeatBalance& balance, int points, const std::shared_ptr<StoredData>& start) const;

 private:
  const HeatModel* model_;
  double scale_;
  std::shared_ptr<DeviceExpressions> table_;
  std::vector<Patch> cells_;
};

}  // namespace lobatto
