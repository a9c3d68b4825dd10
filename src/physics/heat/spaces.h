#pragma once

#include "model/scalar/spaces.h"
#include "physics/heat/model.h"

namespace lobatto {

/// The unknowns of a heat model, which are rises over its datum. The model must outlive this object.
class HeatSpaces : public ScalarSpaces {
 public:
  HeatSpaces(const HeatModel& model, Backend& backend) : ScalarSpaces(model, backend), heat_(&model) {}

  const HeatModel& model() const { return *heat_; }

 private:
  const HeatModel* heat_;
};

}  // namespace lobatto
