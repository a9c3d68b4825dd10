#include "run/adapt/discretization.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "basis/nedelec.h"
#include "mesh/refine/refine.h"
#include "model/physics.h"
#include "run/accuracy/finer_solves.h"
#include "run/adapt/scope.h"
#include "run/stage/degree.h"

namespace lobatto {
namespace {

int highest_degree_of(const Case& input, const Mesh& mesh) {
  return input.physics->name == "maxwell" ? max_nedelec_degree : highest_degree(mesh);
}

}  // namespace

Discretization::Discretization(const StagedCase& input, const Mesh& mesh) : first_mesh_(&mesh), stages_(input.stages) {
  for (std::size_t stage = 0; stage < adapted_stages(input).size(); ++stage) {
    stages_[stage].input = at_degree(stages_[stage].input, starting_degree(stages_[stage].input, mesh));
    AccuracySettings& accuracy = stages_[stage].input.accuracy;
    chooses_degree_.push_back(std::exchange(accuracy.chooses_degree, false));
    accuracy.estimation = Estimation::automatic;  // the passes are the thorough estimate, and later stages need these
  }
}

int Discretization::degrees_left() const {
  std::optional<int> left;
  for (std::size_t stage = 0; stage < chooses_degree_.size(); ++stage) {
    const Case& input = stages_[stage].input;
    const int own = highest_degree_of(input, mesh()) - input.degree.value;
    if (chooses_degree_[stage]) left = std::min(own, left.value_or(own));
  }
  return left.value_or(0);
}

bool Discretization::chooses_all_degrees() const {
  return std::find(chooses_degree_.begin(), chooses_degree_.end(), false) == chooses_degree_.end();
}

Discretization Discretization::at_higher_degree() const {
  Discretization next = *this;
  for (std::size_t stage = 0; stage < chooses_degree_.size(); ++stage)
    if (const Case& input = stages_[stage].input; chooses_degree_[stage])
      next.stages_[stage].input = at_degree(input, input.degree.value + 1);
  return next;
}

Discretization Discretization::with_shorter_steps(const std::deque<StageRun>& solved) const {
  Discretization next = *this;
  for (std::size_t stage = 0; stage < solved.size(); ++stage) {
    Case& input = next.stages_[stage].input;
    if (!has_error_of_steps(input)) continue;
    input = lobatto::with_shorter_steps(std::move(input), solved[stage].summary());
    // The fields are then written at the times that the case has asked for.
    if (!input.time.tolerance)
      input.output.every = 2 * std::min(input.output.every, std::numeric_limits<int>::max() / 2);
  }
  return next;
}

Discretization Discretization::on(AdaptedMesh mesh) const {
  Discretization next = *this;
  next.refined_ = std::make_shared<Refined>(std::move(mesh));
  return next;
}

Discretization Discretization::refined(GradedMarks marks, CarriedSolutions& solutions) const {
  if (refined_) return on(refine_graded(refined_->adapted, std::move(marks), solutions.fields()));
  return on(refine_graded({mesh()}, std::move(marks), solutions.fields()));
}

Discretization Discretization::refined_everywhere(CarriedSolutions& solutions) const {
  if (mesh().hanging || (refined_ && !refined_->adapted.lineage.empty())) {
    CellTable all;
    for (const CellBlock& block : mesh().blocks) all.emplace_back(block.count, 1);
    return on(refine_marked(refined_ ? refined_->adapted : AdaptedMesh{mesh()}, std::move(all), solutions.fields()));
  }
  solutions = {};
  Discretization next = on({refine(mesh(), 1, stages_.front().input.accuracy.place)});
  for (CaseStage& stage : next.stages_) ++stage.input.mesh.refine;  // ties ask for it
  return next;
}

}  // namespace lobatto
