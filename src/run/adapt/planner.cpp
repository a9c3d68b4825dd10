#include "run/adapt/planner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/geometry.h"
#include "run/stage/degree.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

/// A higher degree pays if the error in smooth cells is spread over this fraction of the cells, or is so many times too
/// large. Otherwise it is cheaper to refine the few that have it.
constexpr double wide_spread = 0.08, far_off = 30;

/// Beyond this, the estimates of one pass are too poor a guide. Small meshes may always get so many more cells.
constexpr double most_growth_of_cells = 3, most_growth_with_degree = 1.7, free_cells = 200;

/// Less room than this is worth no pass.
constexpr double least_room = 1.05;

/// Yielding, contact and steep fronts are not smooth, and the cost of an unknown rises with the degree.
constexpr int highest_useful_without_adjoint = 6;

/// A higher degree hardly brings the quadrature nearer to a formula that jumps, or that is narrower than a cell.
bool is_held_back_by_data(std::span<const OpenGoal> goals) {
  const Goal& worst = *std::ranges::max_element(goals, {}, &OpenGoal::need)->goal;
  return worst.miss(ErrorSource::data) > 2 * worst.miss(ErrorSource::space);
}

}  // namespace

double Planner::growth_by_degree() const {
  double growth = 1;
  for (const StageRun& run : *solved_)
    growth = std::max(growth, growth_with_degree(run.mesh(), run.input().degree.value, run.input().degree.value + 1));
  return growth;
}

NextPass Planner::shorter_steps() const {
  return {{.shortens_steps = true}, present_->with_shorter_steps(*solved_), CarriedSolutions(*solved_)};
}

NextPass Planner::higher_degree() const {
  return {{.raises_degree = true}, present_->at_higher_degree(), CarriedSolutions(*solved_)};
}

std::optional<NextPass> Planner::confirming_pass() const {
  if (!present_->chooses_all_degrees() || !can_raise_degree(0)) return std::nullopt;
  return higher_degree();
}

bool Planner::has_degree_disappointed(std::span<const OpenGoal> goals) const {
  if (!last_move_.raises_degree || last_move_.refines != Move::Cells::kept) return false;
  const OpenGoal& worst = *std::ranges::max_element(goals, {}, &OpenGoal::need);
  const double degree = (*solved_)[worst.goal->stage].input().degree.value;
  return worst.ratio > std::pow((degree - 1) / degree, 3);
}

std::optional<NextPass> Planner::refine_within(const ErrorMap& errors, ErrorMap::Among among, double room) const {
  constexpr int most_restraint = 12;
  const Mesh& mesh = present_->mesh();
  const auto cells = static_cast<double>(global_cell_count(mesh));
  const double growth = among == ErrorMap::Among::all ? most_growth_of_cells : most_growth_with_degree;
  const double most_cells = std::min(room * cells, growth * cells + free_cells);
  const auto nodes_of = [&](const Mesh& on) {
    return static_cast<double>(shared_space(on, solved_->back().input().degree.value)->global_count);
  };
  // The cells that refinement adds, over those that the marks ask for. It is a guess until the first try.
  double closure = has_only_simplices(mesh) ? mesh.dimension : 1;
  for (int restraint = 0; room >= least_room && restraint <= most_restraint; ++restraint) {
    GradedMarks marks = errors.mark(among, restraint);
    const double added = cells_after(mesh, marks) - cells;
    if (added == 0) break;
    const bool is_last_try = restraint == most_restraint;
    if (is_last_try ? cells + added > room * cells : cells + closure * added > most_cells) continue;
    CarriedSolutions guesses(*solved_);
    Discretization finer = present_->refined(std::move(marks), guesses);
    const auto reached = static_cast<double>(global_cell_count(finer.mesh()));
    if (reached == cells) break;
    // Hanging nodes make the unknowns grow faster than the cells, so near the limit they are counted.
    const double dof_growth = 2 * reached <= room * cells ? reached / cells : nodes_of(finer.mesh()) / nodes_of(mesh);
    if (dof_growth <= room && (is_last_try || reached <= 1.5 * most_cells))
      return NextPass{{.refines = Move::Cells::marked}, std::move(finer), std::move(guesses)};
    closure = std::max(reached - cells, (dof_growth - 1) * cells) / added;
  }
  return std::nullopt;
}

std::optional<NextPass> Planner::local_pass(std::span<const OpenGoal> goals) const {
  const std::optional<ErrorMap> errors = ErrorMap::of(goals, *solved_);
  if (!errors) return uniform_pass(goals);
  const double smooth = errors->smooth_error(), rough = errors->rough_error();
  // Degree 3 beats the first even beside a singularity, and tells far better which cells are rough.
  const bool is_first = solved_->back().input().degree.value == first_degree && present_->chooses_all_degrees();
  const bool is_smooth = smooth > 1 && (smooth > far_off || errors->smooth_spread() > wide_spread);
  const bool suits_degree = is_first || (is_smooth && !is_held_back_by_data(goals));
  const bool was_misjudged = smooth > rough && has_degree_disappointed(goals);
  // A stage that names its degree would get nothing from it.
  const bool all_gain = present_->chooses_all_degrees() || !last_move_.raises_degree;
  if (!suits_degree || was_misjudged || !all_gain || !can_raise_degree(1)) {
    std::optional<NextPass> next = refine_within(*errors, ErrorMap::Among::all, room_);
    if (next || !can_raise_degree(0) || !all_gain) return next;
    return higher_degree();
  }
  std::optional<NextPass> next = rough > 0.5 && !is_first
                                     ? refine_within(*errors, ErrorMap::Among::rough, room_ / growth_by_degree())
                                     : std::nullopt;
  if (!next) return higher_degree();
  next->move.raises_degree = true;
  next->discretization = next->discretization.at_higher_degree();
  return next;
}

std::optional<NextPass> Planner::uniform_pass(std::span<const OpenGoal> goals) const {
  const bool fits_finer_mesh = std::exp2(present_->mesh().dimension) <= room_;
  const bool is_high = solved_->back().input().degree.value >= highest_useful_without_adjoint;
  const bool prefers_degree = !is_high && !has_degree_disappointed(goals);
  if ((prefers_degree || !fits_finer_mesh) && present_->chooses_all_degrees() && can_raise_degree(0))
    return higher_degree();
  if (!fits_finer_mesh) return std::nullopt;
  CarriedSolutions guesses(*solved_);
  Discretization finer = present_->refined_everywhere(guesses);
  return NextPass{{.refines = Move::Cells::all}, std::move(finer), std::move(guesses)};
}

}  // namespace lobatto
