#include "physics/heat/failures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/sampling/describe.h"
#include "physics/heat/checks.h"

namespace lobatto {
namespace {

struct NodalExtreme {
  double value;
  std::string place;
};

/// The node at which `sign` times the values is least.
NodalExtreme extreme_node(const Space& space, std::span<const double> values, double sign) {
  const Communicator& communicator = space.mesh->communicator;
  const auto least =
      std::min_element(values.begin(), values.end(), [&](double a, double b) { return sign * a < sign * b; });
  const double own = values.empty() ? std::numeric_limits<double>::infinity() : sign * *least;
  const double value = communicator.min(own);
  const int rank = communicator.min(own == value ? communicator.rank() : communicator.size() - 1);
  const std::vector<Point> points = node_coordinates(space);
  Point at = values.empty() ? Point{} : points[least - values.begin()];
  communicator.broadcast(at, rank);
  return {sign * value, describe_point(*space.mesh, at)};
}

NoAnswer too_cold(const DiscreteHeat& heat, const Solution& temperature) {
  const NodalExtreme coldest = extreme_node(*temperature.space, temperature.values, 1);
  return below_absolute_zero(heat.input, heat.model, "the temperature at " + coldest.place, temperature.time);
}

/// The cause of the Error for a coefficient that is out of range at this state; empty if there is none.
std::string fault_at(const DiscreteHeat& heat, const Solution& temperature) {
  try {
    check_all_coefficients(heat.input, heat.model, temperature.nodal());
  } catch (const Error& error) {
    return error.cause();
  }
  return {};
}

/// Explains a transient whose last good state has grown far beyond all the case's temperatures; otherwise empty.
std::optional<Explanation> runaway(const DiscreteHeat& heat, const Solution& last) {
  if (heat.input.analysis != Analysis::transient || !(heat.model.may_run_away() || heat.model.is_coupled_both_ways()))
    return std::nullopt;
  const NodalExtreme hottest = extreme_node(*last.space, last.values, -1);
  const NodalExtreme coldest = extreme_node(*last.space, last.values, 1);
  const NodalExtreme& furthest = hottest.value > -coldest.value ? hottest : coldest;
  const double given = std::max({1.0, heat.model.given.high, -heat.model.given.low});
  if (!(std::abs(furthest.value) > 1e12 * given)) return std::nullopt;
  return Explanation{
      fmt::format("the temperature runs away: by t = {:.6g} it has reached {:.2g} at {}", last.time, furthest.value,
                  furthest.place),
      "The heat that is set free grows with T faster than it is lost. Put in less heat, cool more, or give an earlier "
      "time.end."};
}

const char* usual_remedy(const HeatCase& input) {
  if (input.analysis == Analysis::steady)
    return "Try a first guess nearer the answer in solver.initial, or `analysis: transient`: if the temperature runs "
           "away there, no steady state exists.";
  return "Look for a temperature that runs away, or a load that is singular, at that time. A load that switches on T, "
         "as a thermostat does, needs a narrow ramp in place of the jump.";
}

}  // namespace

NoAnswer explain_heat_failure(const DiscreteHeat& heat, const FailedState& failed, Explanation general) {
  const Solution last = heat.temperature_of(failed.x, failed.time);
  if (failed.reason == StopReason::below_absolute_zero) return too_cold(heat, last);
  if (const std::optional<Explanation> growth = runaway(heat, last)) return {StopReason::unstable, heat.input, *growth};

  const Solution suspect = failed.out_of_range ? heat.temperature_of(*failed.out_of_range, failed.time) : last;
  const Error* coupled = heat.model.coupling != nullptr ? heat.model.coupling->failure() : nullptr;
  if (coupled != nullptr && failed.reason == StopReason::not_finite) throw Error(*coupled);
  if (coupled != nullptr) general.cause += "; on the way, " + coupled->cause();
  if (failed.reason == StopReason::not_finite) throw_bad_heat_coefficient(heat.input, heat.model, suspect.nodal());
  if (const std::string fault = fault_at(heat, suspect); !fault.empty()) general.cause += "; on the way, " + fault;
  if (general.remedy.empty()) general.remedy = usual_remedy(heat.input);
  return {failed.reason, heat.input, general};
}

NoAnswer stability_limit(const DiscreteHeat& heat, const FailedState& failed) {
  const NodalExtreme hottest = extreme_node(heat.level.dofs->space(), download_values(*heat.level.dofs, failed.x), -1);
  return {StopReason::unstable,
          heat.input,
          {fmt::format("Newton's method finds no stable steady state: stability is lost at {:.3g} times the heat that "
                       "the case puts in, where the temperature is highest at {}",
                       failed.load_factor, hottest.place),
           "Beyond that, the temperature runs away. Put in less heat or cool more, or watch it with `analysis: "
           "transient`. If it settles again when far hotter, start from there with solver.initial."}};
}

NoAnswer unstable_steady_state(const DiscreteHeat& heat, const Array<double>& instability) {
  return {
      StopReason::unstable,
      heat.input,
      {fmt::format("the steady state that was found is unstable: stability is lost around {}, where a small rise in "
                   "temperature sets free more heat than it loses",
                   extreme_node(heat.level.dofs->space(), download_values(*heat.level.dofs, instability), 1).place),
       "Try another first guess in solver.initial, or none. `analysis: transient` shows where the temperature goes."}};
}

NoAnswer below_absolute_zero(const HeatCase& input, const HeatModel& model, const std::string& subject, double time) {
  return {StopReason::below_absolute_zero,
          input,
          {fmt::format("{}{} falls below absolute zero, which is {:g}", at_time(input, time), subject,
                       model.absolute_zero.value()),
           "Check the loads that take heat out, and that absolute_zero suits the scale. Beside a sudden or a narrow "
           "load, the mesh is too coarse there."}};
}

Solution steady_temperature(const DiscreteHeat& heat, RefinedSolution refined) {
  Solution temperature = std::move(refined).on_host(*heat.level.dofs, heat.model.datum);
  if (!heat.model.absolute_zero) return temperature;
  const double zero = *heat.model.absolute_zero;
  std::array<double, 2> furthest{};  // the largest distances below and above absolute zero
  for (const double value : temperature.values)
    furthest = {std::max(furthest[0], zero - value), std::max(furthest[1], value - zero)};
  heat.model.mesh->communicator.reduce(std::span<double>(furthest), MPI_MAX);
  if (furthest[0] > 1e-6 * furthest[1]) throw too_cold(heat, temperature);
  for (double& value : temperature.values) value = std::max(value, zero);
  return temperature;
}

}  // namespace lobatto
