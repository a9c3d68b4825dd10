#include "run/coupled/joints.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "mesh/groups.h"
#include "model/interfaces/tied_model.h"
#include "model/interfaces/ties.h"
#include "model/sampling/named_groups.h"
#include "model/scalar/spaces.h"
#include "operators/links.h"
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

std::span<const ResistiveTie> resistive_ties_of(const Model& model) {
  const Ties* ties = dynamic_cast<const TiedModel&>(model).ties();
  return ties == nullptr ? std::span<const ResistiveTie>() : ties->resistive();
}

bool have_a_face_in_common(const Mesh& mesh, const std::vector<Entity>& some, const std::vector<Entity>& others) {
  return mesh.communicator.any(
      std::ranges::any_of(some, [&](const Entity& face) { return std::ranges::binary_search(others, face); }));
}

}  // namespace

struct ElectricJoints::JumpMatrices {
  Device* device = nullptr;
  std::vector<LinkMatrix> of_ties{};
};

ElectricJoints::ElectricJoints(const Case& electric, const Model& model, const Mesh& mesh) {
  for (const ResistiveTie& tie : resistive_ties_of(model)) {
    const Expression& given = tie.resistance;
    const Expression flux =
        Expression::parse("jump^2 / T", {}, given.place(), given.key(), {ties_.emplace_back(TieJump{&tie}).slot});
    all_.push_back({tie.faces, flux.with(kernels::variable_temperature, given)});
  }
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
  if (all_.empty()) return;
  std::vector<Entity> seams = heat.needs().seams, masters;
  for (const ResistiveTie& tie : resistive_ties_of(heat)) {
    seams.insert(seams.end(), tie.faces.begin(), tie.faces.end());
    masters.insert(masters.end(), tie.other_faces.begin(), tie.other_faces.end());
  }
  std::ranges::sort(seams);
  std::ranges::sort(masters);
  for (const HeatedJoint& joint : all_) {
    if (have_a_face_in_common(mesh, joint.faces, masters))
      throw input_error(joint.flux.place(),
                        "a tie with both resistances does not work where one of its sides has a fixed value",
                        "Fix the temperature or the voltage on other faces than the tied ones.");
    if (std::ranges::count(joint.flux.given_fields(), "T", &GivenField::name) > 0 &&
        have_a_face_in_common(mesh, joint.faces, seams))
      throw input_error(joint.flux.place(),
                        "this resistance uses T, but a thermal resistance gives its faces two temperatures",
                        "Give it its value at the working temperature.");
  }
}

std::shared_ptr<const Solution> ElectricJoints::jump_of(const Solution& voltage, std::size_t tie) const {
  const std::shared_ptr<JumpMatrices> matrices(matrices_);
  Array<double> values(*matrices->device, voltage.values);
  matrices->of_ties[tie].add_product(-1, values);
  return std::make_shared<const Solution>(Solution{.space = voltage.space, .values = values.download()});
}

std::shared_ptr<void> ElectricJoints::begin(const std::shared_ptr<const Solution>& voltage, Backend& backend) {
  const auto matrices = std::make_shared<JumpMatrices>(JumpMatrices{&backend.device()});
  matrices_ = matrices;
  for (TieJump& jump : ties_) {
    matrices->of_ties.emplace_back(backend.device(), voltage->space, 1, jump.tie->jump_terms(*voltage->space));
    const auto none = std::make_shared<const Solution>(
        Solution{.space = voltage->space, .values = std::vector<double>(voltage->values.size())});
    jump.slot->values = jump.field = std::make_shared<SolvedField>(Field{"jump"}, none);
  }
  if (all_.size() == ties_.size()) return matrices;
  std::vector<Entity> seams;
  for (const HeatedJoint& joint : std::span(all_).subspan(ties_.size()))
    seams.insert(seams.end(), joint.faces.begin(), joint.faces.end());
  std::ranges::sort(seams);
  const auto split = shared_split_space(*voltage->space->mesh, voltage->space->degree, seams);
  near_->values = voltage_ = std::make_shared<SolvedField>(Field{"voltage"}, voltage);
  far_->values = std::make_shared<OtherSide>(voltage_, split);
  return matrices;
}

void ElectricJoints::set_voltage(std::shared_ptr<const Solution> voltage) {
  for (std::size_t tie = 0; tie < ties_.size(); ++tie) ties_[tie].field->update(jump_of(*voltage, tie));
  if (voltage_) voltage_->update(std::move(voltage));
}

}  // namespace lobatto
