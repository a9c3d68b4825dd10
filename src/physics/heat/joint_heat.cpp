#include "physics/heat/joint_heat.h"

#include <algorithm>

#include "model/forms/mass.h"
#include "model/interfaces/ties.h"

namespace lobatto {
namespace {

/// Where heat arises on the slave faces of a tie with a resistance, moves half of it to the masters.
void share_across_ties(Form& load, const HeatSpaces& spaces, const HeatedJoint& joint,
                       const std::shared_ptr<DeviceExpressions>& table, int points, double scale) {
  const HeatModel& model = spaces.model();
  for (std::size_t tie = 0; model.ties && tie < model.ties->resistive().size(); ++tie) {
    std::vector<Entity> members;
    std::ranges::set_intersection(joint.faces, model.ties->resistive()[tie].faces, std::back_inserter(members));
    for (const CellSet& faces : face_sets(*model.mesh, members)) {
      load.parts.push_back(load_part("a tie's heat", Patch(spaces.backend(), faces, table), *load.test,
                                     gauss_rule(faces.shape, points), -scale / 2));
      load.parts.back().jump = spaces.level_of(*load.test).jumps[tie];
    }
  }
}

}  // namespace

void add_joint_heat(Form& load, const HeatSpaces& spaces, int points, double scale) {
  const HeatModel& model = spaces.model();
  if (model.coupling == nullptr) return;
  const std::vector<Entity> seams = model.seams();
  for (const HeatedJoint& joint : model.coupling->joints()) {
    const std::vector<std::vector<Expression>> row{{joint.flux, Expression(), Expression()}};
    const auto table = std::make_shared<DeviceExpressions>(spaces.backend().device(), row, 3);
    share_across_ties(load, spaces, joint, table, points, scale);
    for (const bool has_sides : {false, true}) {
      std::vector<Entity> members = joint.faces;
      std::erase_if(members, [&](const Entity& face) { return std::ranges::binary_search(seams, face) != has_sides; });
      for (const CellSet& faces : face_sets(*model.mesh, members)) {
        const Rule rule = gauss_rule(faces.shape, points);
        SubOperator part = load_part("a joint's heat", Patch(spaces.backend(), faces, table), *load.test, rule,
                                     has_sides ? scale / 2 : scale);
        load.parts.push_back(part);
        if (!has_sides) continue;
        part.outputs = {spaces.field_across(*load.test, faces, rule)};
        load.parts.push_back(std::move(part));
      }
    }
  }
}

}  // namespace lobatto
