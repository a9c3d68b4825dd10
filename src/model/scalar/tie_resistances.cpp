#include "model/scalar/tie_resistances.h"

#include "model/forms/mass.h"
#include "model/interfaces/ties.h"
#include "model/sampling/evaluation_point.h"
#include "model/sampling/mapped_points.h"
#include "operators/links.h"

namespace lobatto {

std::vector<std::shared_ptr<const LinkMatrix>> tie_unknowns(const ScalarModel& model, Dofs& dofs) {
  if (!model.ties) return {};
  std::vector<std::shared_ptr<const LinkMatrix>> jumps;
  for (const ResistiveTie& tie : model.ties->resistive())
    jumps.push_back(
        std::make_shared<const LinkMatrix>(dofs.device(), dofs.shared_space(), 1, tie.jump_terms(dofs.space())));
  link_nodes(dofs, model.ties->terms(dofs));
  return jumps;
}

TieResistances::TieResistances(const ScalarSpaces& spaces) : spaces_(&spaces) {
  const ScalarModel& model = spaces.scalar_model();
  if (!model.ties) return;
  for (const ResistiveTie& tie : model.ties->resistive()) {
    const Expression conductance =
        Expression::parse("1 / T", {}, tie.resistance.place(), tie.resistance.key()).with_temperature(tie.resistance);
    const auto table = std::make_shared<DeviceExpressions>(spaces.backend().device(),
                                                           std::vector<std::vector<Expression>>{{conductance}}, 1);
    std::vector<Patch>& patches = patches_.emplace_back();
    for (const CellSet& faces : face_sets(*model.mesh, tie.faces)) patches.emplace_back(spaces.backend(), faces, table);
  }
}

void TieResistances::add_to(Form& form, int points, double scale) const {
  for (std::size_t tie = 0; tie < patches_.size(); ++tie)
    for (const Patch& faces : patches_[tie]) {
      form.parts.push_back(mass_part("a tie", faces, *form.test, gauss_rule(faces.cells()->shape, points), scale));
      form.parts.back().jump = spaces_->level_of(*form.test).jumps[tie];
    }
}

void check_tie_resistances(const ScalarModel& model, int points) {
  if (!model.ties) return;
  const Mesh& mesh = *model.mesh;
  for (const ResistiveTie& tie : model.ties->resistive())
    mesh.communicator.together([&] {
      for_each_point(batches_of(mesh, mesh.dimension - 1, tie.faces), points,
                     [&](const Point& at) { check_positive(tie.resistance, mesh, {at}); });
    });
}

}  // namespace lobatto
