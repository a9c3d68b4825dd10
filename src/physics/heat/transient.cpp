#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/threads.h"
#include "operators/vector_updates.h"
#include "physics/heat/equations.h"
#include "physics/heat/failures.h"
#include "physics/heat/stepping.h"
#include "physics/heat/systems.h"

namespace lobatto {
namespace {

/// The version of a checkpoint's numbers and arrays. Version 1 stored no version and no datum, and had dT/dt in place
/// of the storage.
constexpr double state_version = 2;

class TransientHeat final : public HeatSystem<TransientProblem> {
 public:
  explicit TransientHeat(DiscreteHeat discrete)
      : HeatSystem(std::move(discrete)),
        equations_(heat().input, heat().spaces, schedule_of(heat().input.time).typical_shift()) {}

  double scale() const override { return equations_.scale(); }
  LinearSolver& solver() override { return equations_.solver(); }
  TransientSystem& equations() override { return equations_; }
  bool is_linear() const override { return !heat().model.is_nonlinear(); }

  NoAnswer explain(const FailedState& failed, Explanation general) const override {
    return explain_heat_failure(heat(), failed, std::move(general));
  }

  std::vector<std::unique_ptr<Forcing>> forcings() const override { return heat_forcings(heat().input, heat().model); }
  StepBounds bounds() const override { return step_bounds(heat().input, heat().model); }

  Array<double> initial_values() const override {
    return heat().rise_of(heat().input.time.initial.value_or(Expression()));
  }

  bool start(TimeStepper& stepper) override {
    ImplicitStep& step = stepper.state();
    const Array<double>& x = step.solution();
    const double shift = stepper.position().shift;
    stage_present(stepper);
    if (!equations_.prepare({0, shift}, x, x)) return false;
    if (needs_reactions())
      step.find_first_storage(shift, [&](Array<double>& r) {
        equations_.refinement().find_residual({{0, shift}, &x, &step.storage()}, r);
      });
    return true;
  }

  bool resume(TimeStepper& stepper, State saved) override {
    const double version = saved.number_or("version", 1);
    if (version > state_version) throw input_error({}, "the checkpoint is of a later lobatto", "Go on with that one.");
    peak_flows_ = saved.number_or("peak flows", 0);

    const double change = saved.number_or("datum", 0) - heat().model.datum;
    stepper.position().level += change;
    const std::vector<double> changes = nodal_values_of(Expression(change), dofs()).download();
    for (const char* name : {"rise", "frozen rise"})
      std::ranges::transform(saved.array(name), changes, saved.array(name).begin(), std::plus());

    ImplicitStep& step = stepper.state();
    Device& device = dofs().device();
    step.solution().upload(saved.array("rise"));
    if (version == 1) {
      step.take_rate(stepper.data_time(), stepper.position().shift, Array<double>(device, saved.array("storage")));
    } else {
      step.storage().upload(saved.array("storage"));
      rescale(step.storage(), scale());
    }
    stage_present(stepper);
    return equations_.prepare({saved.number("frozen time"), saved.number("frozen shift")},
                              Array<double>(device, saved.array("frozen rise")), step.solution(),
                              saved.solver_memory());
  }

  /// "frozen rise" is the state that the preconditioner was set up for.
  State empty_state() const override { return {.arrays = {{"rise"}, {"storage"}, {"frozen rise"}}}; }

  State state(TimeStepper& stepper) override {
    State state = empty_state();
    state.numbers = {{"version", state_version},
                     {"datum", heat().model.datum},
                     {"peak flows", peak_flows_},
                     {"frozen time", equations_.frozen_stage_time().time},
                     {"frozen shift", equations_.frozen_stage_time().shift}};
    state.array("rise") = stepper.state().solution().download();
    state.array("storage") = stepper.state().storage().download();
    for (double& value : state.array("storage")) value /= scale();
    state.array("frozen rise") = equations_.frozen_temperature().download();
    return state;
  }

  RefinedSolution refine(TimeStepper& stepper) override {
    ImplicitStep& step = stepper.state();
    const bool is_first = stepper.position().time == 0;
    if (heat().model.coupling != nullptr) {
      stage_present(stepper);
      if (!equations_.lead(step.solution())) throw Error(*heat().model.coupling->failure());
    }
    RefinedSolution row{};
    if (!is_first || needs_reactions()) {
      stage_present(stepper);
      // As a body comes to rest, flows far below their earlier peak need no relative accuracy.
      row = equations_.refinement().refine_step({.stage_time = {stepper.data_time(), stepper.position().shift},
                                                 .rise = &step.solution(),
                                                 .storage = &step.storage(),
                                                 .flows = 1e-3 * peak_flows_ * scale()});
    }
    if (is_first) {  // the initial temperature is given, so only its flows are computed
      row.x = dofs().zeros<double>();
      row.x.copy_from(step.solution());
      row.remainder.clear();
    } else {
      peak_flows_ = std::max(peak_flows_, row.flows / scale());
    }
    return row;
  }

  Solution solution(RefinedSolution refined) const override {
    Solution solution = std::move(refined).on_host(dofs(), heat().model.datum);
    if (const std::optional<double>& zero = heat().model.absolute_zero)
      for_each_index(std::ssize(solution.values), 1 << 15,
                     [&](Index node) { solution.values[node] = std::max(solution.values[node], *zero); });
    return heat().settled(std::move(solution));
  }

 private:
  static void stage_present(TimeStepper& stepper) {
    stepper.state().stage_present(stepper.data_time(), stepper.position().shift);
  }

  bool needs_reactions() const {
    return !heat().model.fixed.empty() && heat().input.has_report(ReportKind::of_physics);
  }

  HeatEquations equations_;
  double peak_flows_ = 0;  ///< the largest 2-norm of the nodal flows at any reported step so far
};

}  // namespace

std::unique_ptr<TransientProblem> make_transient_heat(DiscreteHeat heat) {
  return std::make_unique<TransientHeat>(std::move(heat));
}

}  // namespace lobatto
