#include "physics/solid/path/motion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/systems/transient.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// The length of the steps that find the rates after a jump, over that of a whole step.
constexpr double instant = 1e-3;

PathRecipe with_inertia(PathRecipe recipe, const Value* damping) {
  const auto factor = [&](const char* key) { return damping ? optional_number(*damping, key).value_or(0) : 0; };
  recipe.terms = [others = std::move(recipe.terms), alpha = factor("mass"),
                  beta = factor("stiffness")](DiscreteSolid& solid) {
    InternalForcesList all = others(solid);
    all.insert(all.begin() + 1, std::make_unique<Inertia>(solid, alpha, beta));
    return all;
  };
  return recipe;
}

Inertia::Rates at_rest(const Dofs& dofs) { return {dofs.zeros<double>(), dofs.zeros<double>()}; }

NewtonResult after(const NewtonResult& first, NewtonResult second) {
  second.iterations += first.iterations;
  second.solve.iterations += first.solve.iterations;
  return second;
}

}  // namespace

Motion::Scheme::Scheme(double spectral_radius) : inner_time(2 / (2 + std::sqrt(2 + 2 * spectral_radius))) {
  const double inner = (1 - inner_time) / (2 * inner_time);
  weights = {1 - inner - inner_time / 2, inner, inner_time / 2};
}

Motion::Motion(const SolidCase& input, const SolidModel& model, PathRecipe recipe, Backend& backend)
    : StaticPath(input, model, with_inertia(std::move(recipe), input.document.find("damping")), backend),
      inertia_(&dynamic_cast<Inertia&>(equilibrium().term(1))),
      scheme_(optional_number(input.document["time"], "spectral_radius").value_or(0.5)),
      present_(at_rest(*solid().dofs)),
      inner_(at_rest(*solid().dofs)),
      next_(at_rest(*solid().dofs)) {}

Array<double> Motion::initial(const char* key) const {
  const Mesh& mesh = *solid().space->mesh;
  const VectorExpression given = whole_vector(expressions_of(input().document["time"].find(key)), mesh);
  if (std::ranges::all_of(given, &Expression::is_zero)) return solid().dofs->zeros<double>();
  return solid().interpolate(given);
}

void Motion::prepare(std::optional<State> saved) {
  if (saved) {
    inertia_->hold(present_);
    present_.velocity = solid().restored(*saved, "velocity");
    present_.acceleration = solid().restored(*saved, "acceleration");
    amplitude_ = saved->number("amplitude");
    length_ = saved->number("step");
    StaticPath::prepare(std::move(saved));
    return inertia_->hold(present_);
  }
  inertia_->set_shift(1 / (instant * schedule_of(input().time).first_step()));
  inertia_->freeze();
  inertia_->hold(present_);
  StaticPath::prepare(std::nullopt);
  Array<double> displacement = initial("initial");
  solid().dofs->zero_fixed(displacement);
  add_multiple(displacement, 1, equilibrium().loads().given_at(0));
  equilibrium().start_from(displacement, {.factor = 1});
  present_.velocity = initial("initial_velocity");
  solid().dofs->zero_fixed(present_.velocity);
}

// A support that starts with the body must not strike it.
void Motion::follow_supports(double time) {
  const PathLoads& loads = equilibrium().loads();
  if (!loads.supports_change()) return;
  // Backward differences, so that they reach over no corner of the formulas.
  constexpr std::array first{11.0 / 6, -3.0, 1.5, -1.0 / 3}, second{2.0, -5.0, 4.0, -1.0};
  const double lag = 1 / inertia_->shift(), spacing = lag / 4;
  Array<double>&displacement = inertia_->known_displacement(), &velocity = inertia_->known_velocity();
  solid().dofs->zero_fixed(displacement);
  solid().dofs->zero_fixed(velocity);
  const Array<double> last = loads.given_at(time);
  for (int k = 1; k < 4; ++k) {
    Array<double> change = loads.given_at(time - k * spacing);
    add_multiple(change, -1, last);
    add_multiple(displacement, -lag * first.at(k) / spacing, change);
    add_multiple(velocity, (first.at(k) - lag * second.at(k) / spacing) / spacing, change);
  }
  add_multiple(displacement, 1, last);
}

// With the formula's own value at the inner stage, a support and any stiff body on it would have an acceleration of
// first order, which drifts where the scheme does not damp. So that value is chosen to give them the formula's
// acceleration.
Array<double> Motion::inner_shift(double end, const Array<double>& whole) {
  const PathLoads& loads = equilibrium().loads();
  if (!loads.supports_change()) return solid().dofs->zeros<double>();
  const auto [first, inner, own] = scheme_.weights;
  const double share = own / (2 * inner);
  Array<double> shift = loads.shift({1, end}, {1, end + length_});  // less `whole`, this is the second difference
  blend(shift, share * (1 + own * own), whole, -share * own * own);
  add_multiple(shift, (2 * own - share) * length_, present_.velocity);
  add_multiple(shift, own * (own - share * (first + inner)) * length_ * length_, present_.acceleration);
  Array<double>& free = inner_.velocity;
  free.copy_from(shift);
  solid().dofs->zero_fixed(free);
  add_multiple(shift, -1, free);
  return shift;
}

NewtonResult Motion::solve_stage(double time, const Array<double>& velocity, const Array<double>& shift,
                                 Inertia::Rates& rates) {
  Equilibrium& balance = equilibrium();
  balance.set_weight(inertia_->weight());
  if (inertia_->has_outgrown_approximation()) balance.renew_preconditioner();
  NewtonResult result = balance.advance({1, time}, velocity, shift);
  inertia_->find_rates(balance.attempted(), rates);
  return result;
}

void Motion::end_stages() {
  equilibrium().set_weight(1);
  inertia_->hold(present_);
}

// Two very short steps of backward Euler. The first takes up any impulse, as where the initial velocity would
// compress an incompressible material. The second then has the acceleration and the pressure that suit the loads.
NewtonResult Motion::take_jump(double time, double next_step) {
  const double length = instant * next_step;
  Equilibrium& balance = equilibrium();
  balance.begin_attempt();
  const auto step = [&](double start, double end, const Array<double>& velocity, Inertia::Rates& rates) {
    inertia_->set_shift(1 / length);
    inertia_->known_displacement().copy_from(balance.attempted());
    inertia_->known_velocity().copy_from(velocity);
    follow_supports(end);
    return solve_stage(end, velocity, balance.loads().shift({1, start}, {1, end}), rates);
  };
  NewtonResult result = step(balance.reached().time, time + length, present_.velocity, inner_);
  if (result.solve.converged) result = after(result, step(time + length, time + 2 * length, inner_.velocity, next_));
  if (result.solve.converged) {
    std::swap(present_, next_);
    add_multiple(present_.velocity, -2 * length, present_.acceleration);
  }
  balance.abandon_attempt();
  end_stages();
  return result;
}

NewtonResult Motion::attempt(const LoadLevel& level) {
  Equilibrium& balance = equilibrium();
  const double start = balance.reached().time;
  // Steps that differ by the rounding of the times alone must have the same matrix.
  if (const double length = level.time - start; std::abs(length - length_) > 1e-9 * length) length_ = length;
  const auto [first, inner, own] = scheme_.weights;
  inertia_->set_shift(1 / (own * length_));
  Array<double>&displacement = inertia_->known_displacement(), &velocity = inertia_->known_velocity();
  const auto add_rates = [&](double weight, const Inertia::Rates& rates) {
    add_multiple(displacement, weight * length_, rates.velocity);
    add_multiple(velocity, weight * length_, rates.acceleration);
  };

  balance.begin_attempt();
  displacement.copy_from(balance.displacement());
  velocity.copy_from(present_.velocity);
  add_rates(own, present_);
  Array<double> shift = balance.loads().shift(balance.reached(), level);
  const Array<double> first_shift = inner_shift(level.time, shift);
  add_multiple(shift, -1, first_shift);
  NewtonResult result = solve_stage(start + scheme_.inner_time * length_, present_.velocity, first_shift, inner_);
  if (!result.solve.converged) return result;
  add_rates(first - own, present_);
  add_rates(inner, inner_);
  return after(result, solve_stage(level.time, inner_.velocity, shift, next_));
}

// The step's error is in proportion to the second divided difference of the velocity.
double Motion::step_error() {
  const double gamma = scheme_.inner_time;
  const double factor = length_ * (scheme_.weights[1] * gamma * gamma + scheme_.weights[2] - 1.0 / 3);
  Array<double>& error = inner_.acceleration;
  set_multiple(error, factor / gamma, present_.velocity);
  add_multiple(error, -factor / (gamma * (1 - gamma)), inner_.velocity);
  add_multiple(error, factor / (1 - gamma), next_.velocity);
  const double size = inertia_->norm_of(error);
  // A rejected attempt counts too: from rest, the error may be a fixed part of the change however short the step.
  amplitude_ = std::max(amplitude_, inertia_->norm_of(equilibrium().attempted()));
  return size > 0 ? size / amplitude_ : 0;
}

void Motion::accept() {
  StaticPath::accept();
  std::swap(present_, next_);
  end_stages();
}

void Motion::reject() {
  StaticPath::reject();
  end_stages();
}

Solution Motion::solution() {
  Solution solution = StaticPath::solution();
  solution.attached["velocity"] = std::make_shared<const Solution>(solid().on_host(present_.velocity));
  solution.attached["acceleration"] = std::make_shared<const Solution>(solid().on_host(present_.acceleration));
  return solution;
}

State Motion::empty_state() const {
  State state = StaticPath::empty_state();
  for (const char* name : {"velocity", "acceleration"}) solid().declare(state, name);
  return state;
}

State Motion::state() const {
  State state = StaticPath::state();
  for (const char* name : {"velocity", "acceleration"}) solid().declare(state, name);
  solid().save(state, "velocity", present_.velocity);
  solid().save(state, "acceleration", present_.acceleration);
  state.numbers["amplitude"] = amplitude_;
  state.numbers["step"] = length_;
  return state;
}

}  // namespace lobatto
