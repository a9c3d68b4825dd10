#pragma once

#include <memory>
#include <vector>

#include "model/case/heat_coupling.h"
#include "model/given/solved_field.h"
#include "model/model.h"

namespace lobatto {

struct ResistiveTie;

/// The heat in the faces that have an electrical resistance: the square of the jump in voltage, over the resistance.
/// Everything is collective.
class ElectricJoints {
 public:
  ElectricJoints() = default;
  ElectricJoints(const Case& electric, const Model& model, const Mesh& mesh);

  const std::vector<HeatedJoint>& all() const { return all_; }

  /// Throws an Error for a resistance that uses T on faces where that has two values.
  void require_one_temperature(const Model& heat, const Mesh& mesh) const;

  /// Call it before any term is made. The backend must outlive the result, which must outlive the terms.
  std::shared_ptr<void> begin(const std::shared_ptr<const Solution>& voltage, Backend& backend);

  /// Call it whenever the voltage has changed.
  void set_voltage(std::shared_ptr<const Solution> voltage);

 private:
  /// The jump in voltage across a tie.
  struct TieJump {
    const ResistiveTie* tie;
    std::shared_ptr<GivenField> slot = std::make_shared<GivenField>(GivenField{"jump"});
    std::shared_ptr<SolvedField> field = nullptr;
  };
  struct JumpMatrices;

  std::shared_ptr<const Solution> jump_of(const Solution& voltage, std::size_t tie) const;

  std::vector<TieJump> ties_;
  std::weak_ptr<JumpMatrices> matrices_;
  std::shared_ptr<GivenField> near_ = std::make_shared<GivenField>(GivenField{"near"});
  std::shared_ptr<GivenField> far_ = std::make_shared<GivenField>(GivenField{"far"});
  std::shared_ptr<SolvedField> voltage_;
  std::vector<HeatedJoint> all_;
};

}  // namespace lobatto
