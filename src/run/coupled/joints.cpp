#include "run/coupled/joints.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "mesh/groups.h"
#include "model/sampling/named_groups.h"
#include "model/scalar/spaces.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

/// On the seams of its space, a solution as the cells beyond them have it.
class OtherSide final : public DeviceField {
 public:
  OtherSide(std::shared_ptr<const SolvedField> own, std::shared_ptr<const SplitSpace> split)
      : own_(std::move(own)), split_(std::move(split)) {}

  double at(const Point& /*position*/) const override { return std::numeric_limits<double>::quiet_NaN(); }

  Binding at_points(Backend& backend, const std::shared_ptr<const CellSet>& faces, const Rule& rule) const override {
    Binding binding = own_->at_points(backend, faces, rule);
    binding.restriction = restriction_across(backend.device(), *split_, *faces);
    return binding;
  }

 private:
  std::shared_ptr<const SolvedField> own_;
  std::shared_ptr<const SplitSpace> split_;
};

}  // namespace

ElectricJoints::ElectricJoints(const Case& electric, const Mesh& mesh) {
  for (const Value& entry : electric.document["boundaries"].children) {
    const Value* resistance = entry.find("resistance");
    if (resistance == nullptr) continue;
    const Expression& given = resistance->expression();
    const Expression flux = Expression::parse("(near - far)^2 / T", {}, given.place(), given.key(), {near_, far_});
    all_.push_back({members_of(named_groups(mesh, names_of(&entry["groups"]), mesh.dimension - 1, mesh.dimension - 1)),
                    flux.with(kernels::variable_temperature, given)});
  }
}

void ElectricJoints::require_one_temperature(const Model& heat, const Mesh& mesh) const {
  for (const HeatedJoint& joint : all_) {
    if (std::ranges::count(joint.flux.given_fields(), "T", &GivenField::name) == 0) continue;
    const std::vector<Entity> seams = heat.needs().seams;
    if (mesh.communicator.any(std::ranges::any_of(
            joint.faces, [&](const Entity& face) { return std::ranges::binary_search(seams, face); })))
      throw input_error(joint.flux.place(),
                        "this resistance uses T, but a thermal resistance gives its faces two temperatures",
                        "Give it its value at the working temperature.");
  }
}

void ElectricJoints::set_voltage(std::shared_ptr<const Solution> voltage) {
  if (all_.empty()) return;
  if (voltage_) return voltage_->update(std::move(voltage));
  std::vector<Entity> seams;
  for (const HeatedJoint& joint : all_) seams.insert(seams.end(), joint.faces.begin(), joint.faces.end());
  std::ranges::sort(seams);
  const auto split = shared_split_space(*voltage->space->mesh, voltage->space->degree, seams);
  near_->values = voltage_ = std::make_shared<SolvedField>(Field{"voltage"}, std::move(voltage));
  far_->values = std::make_shared<OtherSide>(voltage_, split);
}

}  // namespace lobatto
