#pragma once

#include <memory>
#include <vector>

#include "model/case/heat_coupling.h"
#include "model/given/solved_field.h"
#include "model/model.h"

namespace lobatto {

/// The heat in the faces that have an electrical resistance: the square of the jump in voltage, over the resistance.
/// Everything is collective.
class ElectricJoints {
 public:
  ElectricJoints() = default;
  ElectricJoints(const Case& electric, const Mesh& mesh);

  const std::vector<HeatedJoint>& all() const { return all_; }

  /// Throws an Error for a resistance that uses T on faces where that has two values.
  void require_one_temperature(const Model& heat, const Mesh& mesh) const;

  /// Call it before any term is made, and whenever the voltage has changed.
  void set_voltage(std::shared_ptr<const Solution> voltage);

 private:
  std::shared_ptr<GivenField> near_ = std::make_shared<GivenField>(GivenField{"near"});
  std::shared_ptr<GivenField> far_ = std::make_shared<GivenField>(GivenField{"far"});
  std::shared_ptr<SolvedField> voltage_;
  std::vector<HeatedJoint> all_;
};

}  // namespace lobatto
