#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "model/case/heat_coupling.h"
#include "model/given/solved_field.h"
#include "run/coupled/joints.h"
#include "run/coupled/parts.h"

namespace lobatto {

/// A physics that is linear and steady at each temperature and time, bound to the mesh.
struct Follower {
  CoupledPart part;
  std::unique_ptr<Model> model = nullptr;
  std::shared_ptr<const Solution> solution = nullptr;  ///< the latest
  std::optional<Field> heat = std::nullopt;            ///< what it sets free, if anything
  std::weak_ptr<RepeatedLinearAnalysis> analysis{};
};

class UniformField;

/// The physics that are solved together with heat. One that sets heat free is solved at each temperature that heat
/// tries, and any other at each that is reported.
class Followers final : public HeatCoupling {
 public:
  /// The case and the mesh must outlive it.
  Followers(const Case& whole, const Mesh& mesh);

  const std::deque<Follower>& all() const { return all_; }
  const ElectricJoints& electric_joints() const { return joints_; }

  Expression source() const override;
  const std::vector<HeatedJoint>& joints() const override { return joints_.all(); }
  bool source_depends_on_temperature() const override;
  std::vector<Expression> forcings() const override;
  std::shared_ptr<void> begin(Solution temperature, Backend& backend) override;
  bool follow(double time, const std::function<Solution()>& temperature) override;
  const Error* failure() const override { return failure_ ? &*failure_ : nullptr; }
  void settle(const Solution& temperature) override;

 private:
  /// Returns whether it differs from the last one.
  bool take_temperature(Solution temperature);
  void solve(Follower& follower);

  const Case* whole_;
  LeadingFields fields_;
  std::shared_ptr<GivenField> source_ = std::make_shared<GivenField>(GivenField{"joule_heat"});
  std::deque<Follower> all_;
  Follower* heater_ = nullptr;
  ElectricJoints joints_;

  std::shared_ptr<UniformField> time_;
  std::shared_ptr<const Solution> last_temperature_;
  std::shared_ptr<SolvedField> temperature_, heat_;
  bool source_is_current_ = false;
  std::optional<Error> failure_;
};

}  // namespace lobatto
