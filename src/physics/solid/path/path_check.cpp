#include "physics/solid/path/path_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "operators/vector_updates.h"

namespace lobatto {

PathCheck::PathCheck(const LoadStep& step, Forces forces, LinearSolver& solver, double body_size, bool is_heated)
    : step_(step),
      forces_(std::move(forces)),
      solver_(&solver),
      dofs_(&solver.matrix().test()),
      has_shift_(one_norm(*dofs_, step.shift) > 0),
      is_heated_(is_heated),
      change_(sum_of(step.end, -1, step.start)),
      length_(range_of(change_)),
      noise_(1e-7 * body_size + 1e-6 * norm_of(change_) / std::sqrt(static_cast<double>(dofs_->global_size()))) {}

double PathCheck::range_of(const Array<double>& vector) const {
  const int components = dofs_->components();
  const std::vector<double> entries = vector.download();
  std::array<double, 6> reach{};  // [-least, most][component]
  reach.fill(-std::numeric_limits<double>::infinity());
  for (std::size_t first = 0; first < entries.size(); first += components)
    for (int c = 0; c < components; ++c) {
      reach[c] = std::max(reach[c], -entries[first + c]);
      reach[3 + c] = std::max(reach[3 + c], entries[first + c]);
    }
  dofs_->communicator().reduce(std::span<double>(reach), MPI_MAX);
  return std::max({reach[0] + reach[3], reach[1] + reach[4], reach[2] + reach[5]});
}

double PathCheck::norm_of(const Array<double>& vector) const { return std::sqrt(dofs_->dot(vector, vector)); }

Array<double> PathCheck::sum_of(const Array<double>& first, double factor, const Array<double>& second) const {
  Array<double> sum(dofs_->device(), dofs_->size());
  sum.copy_from(first);
  add_multiple(sum, factor, second);
  return sum;
}

Array<double> PathCheck::forces_at(const Array<double>& displacement, double factor) const {
  Array<double> residual(dofs_->device(), dofs_->size());
  forces_(displacement, factor, residual);
  return residual;
}

// Whether Newton's method converged easily, and the stiffness changes little along the straight line between the step's
// ends.
bool PathCheck::is_nearly_linear() const {
  constexpr std::size_t most_iterations = 6;
  const std::span<const double> residuals = step_.residuals;
  if (residuals.size() > most_iterations + 1) return false;
  for (std::size_t i = 1; i + 1 < residuals.size(); ++i)
    if (residuals[i] > residuals[i - 1] / 2 && residuals[i] > 1e-6 * residuals[0]) return false;
  std::array<double, 4> work{};
  for (int i = 0; i < 4; ++i)
    work[i] = dofs_->dot(change_, forces_at(sum_of(step_.start, i / 3.0, change_), step_.end_factor));
  const std::array stiffnesses{work[1] - work[0], work[2] - work[1], work[3] - work[2]};
  const double least = *std::min_element(stiffnesses.begin(), stiffnesses.end());
  return std::all_of(stiffnesses.begin(), stiffnesses.end(), [&](double each) { return each < 2 * least; });
}

bool PathCheck::find_tangent() {
  constexpr double nudge = 1e-4;
  const double span = step_.end_factor - step_.start_factor;
  load_rate_ = forces_at(step_.end, step_.end_factor);
  blend(load_rate_, -span / (nudge * step_.end_factor), forces_at(step_.end, (1 - nudge) * step_.end_factor),
        span / (nudge * step_.end_factor));
  Array<double> load(dofs_->device(), dofs_->size());
  solver_->matrix().apply(step_.shift, load);
  blend(load, -1, load_rate_, -1);
  dofs_->zero_fixed(load);
  load_norm_ = norm_of(load);
  if (!std::isfinite(load_norm_)) return false;
  // Prescribed displacements and strains give loads that nearly cancel, and the remainder bends a slender body. They
  // need a tighter tolerance.
  tangent_ = dofs_->zeros<double>();
  const SolveResult result = solver_->solve(load, tangent_, has_shift_ || is_heated_ ? 1e-8 : 1e-4);
  add_multiple(tangent_, 1, step_.shift);
  return result.converged || result.relative_residual < 1e-4;
}

// Whether the parabola that matches the path at its start turns back within the step, or nearly.
bool PathCheck::starts_softening() const {
  constexpr double nudge = 1e-4;
  const double span = step_.end_factor - step_.start_factor;
  Array<double> direction = sum_of(step_.prediction, -1, step_.shift);
  dofs_->zero_fixed(direction);
  const auto work_at = [&](double along, double load_fraction) {
    const Array<double> displacement = sum_of(step_.start, along, step_.prediction);
    return dofs_->dot(direction, forces_at(displacement, step_.start_factor + load_fraction * span));
  };
  const double bend = (work_at(nudge, nudge) + work_at(-nudge, -nudge) - 2 * work_at(0, 0)) / (nudge * nudge);
  return !(bend > -0.25 * std::abs(work_at(0, 1)));
}

// A support can push an arch through its unstable range along a nearly straight path, but the thrust then rises and
// falls on the way. Reactions that grow as the square of the load pass this test.
bool PathCheck::reactions_follow_tangent() const {
  const auto on_supports = [&](const Array<double>& forces) {
    Array<double> free = sum_of(forces, 0, forces);
    dofs_->zero_fixed(free);
    return sum_of(forces, -1, free);
  };
  const Array<double> reactions = on_supports(forces_at(step_.end, step_.end_factor));
  const Array<double> change = sum_of(reactions, -1, on_supports(forces_at(step_.start, step_.start_factor)));
  Array<double> rate(dofs_->device(), dofs_->size());
  solver_->matrix().apply_to_all_rows(tangent_, rate);
  rate = on_supports(sum_of(rate, 1, load_rate_));
  const double noise = 0.05 * norm_of(reactions) + std::max(1e-6, 100 * solver_->settings().rtol) * load_norm_;
  return norm_of(sum_of(change, -1, rate)) <= 0.55 * std::max(norm_of(change), norm_of(rate)) + noise;
}

bool PathCheck::is_smooth() {
  if (length_ <= noise_ || is_nearly_linear()) return true;
  if (!find_tangent()) return false;
  const double miss = range_of(sum_of(change_, -1, tangent_)) - noise_;

  // A smooth step lies between the two tangents. That is so whatever else moves steadily, so it finds a local snap too.
  if (miss > 1.2 * range_of(sum_of(step_.prediction, -1, tangent_)) + 0.01 * length_) return false;

  // The cubic with these ends and slopes can turn back only if the step is over 3 times one of the tangents. At the
  // step's end, a flat membrane comes close to that ratio, and so does an arch beyond its limit load; but only the arch
  // starts by softening. Under a far higher load, the end shows no trace of a snap: the body is only stiffer than at
  // the start.
  const double predicted = range_of(step_.prediction);
  if (length_ > 2 * predicted + noise_ || predicted > 8 * length_) return false;
  const double mismatch = miss / std::max(length_, range_of(tangent_));
  if (mismatch > 0.72 || ((mismatch > 0.6 || predicted > 1.5 * length_) && starts_softening())) return false;
  return !has_shift_ || reactions_follow_tangent();
}

bool PathCheck::is_jump() {
  if (length_ <= noise_ || is_nearly_linear()) return false;
  return find_tangent() && length_ > 10 * range_of(tangent_) + noise_;
}

}  // namespace lobatto
