#include "problem/heat/failures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "problem/heat/checks.h"
#include "problem/sampling/describe.h"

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
  const std::vector<Point> places = node_coordinates(space);
  Point at = values.empty() ? Point{} : places[least - values.begin()];
  communicator.broadcast(at, rank);
  return {sign * value, describe_point(*space.mesh, at)};
}

void set_failure(const HeatRun& run, StopReason reason, const std::string& cause, const std::string& remedy) {
  const Case& input = run.job.input;
  run.job.summary.converged = false;
  run.job.summary.solver.reason = reason;
  run.job.failure = Error(ExitStatus::not_converged,
                          input.analysis == Analysis::steady ? input.solver_place : input.time.place, cause, remedy);
}

std::string when(const HeatRun& run, double time) {
  return run.job.input.analysis == Analysis::steady ? "" : fmt::format("at t = {:.6g}, ", time);
}

/// The first line of the Error that a coefficient out of its range gives at this state, if one does.
std::string fault_at(const HeatRun& run, const Array<double>& rise, double time) {
  const std::vector<double> temperature = run.temperature_of(rise);
  try {
    check_all_coefficients(run.job.input, run.model, {&run.space(), temperature, 1, time});
  } catch (const Error& error) {
    const std::string text = error.what();
    const std::size_t start = text.find("error: ") + std::string_view("error: ").size();
    return text.substr(start, text.find('\n') - start);
  }
  return {};
}

/// Fails the job if a transient's last good state has grown beyond all that the case gives.
bool fail_if_run_away(const HeatRun& run, const Array<double>& last, double time) {
  if (run.job.input.analysis != Analysis::transient || !run.model.may_run_away()) return false;
  const std::vector<double> temperature = run.temperature_of(last);
  const NodalExtreme hottest = extreme_node(run.space(), temperature, -1);
  const NodalExtreme coldest = extreme_node(run.space(), temperature, 1);
  const NodalExtreme& furthest = hottest.value > -coldest.value ? hottest : coldest;
  const double given = std::max({1.0, run.model.given.high, -run.model.given.low});
  if (!(std::abs(furthest.value) > 1e12 * given)) return false;
  set_failure(run, StopReason::unstable,
              fmt::format("the temperature runs away: by t = {:.6g} it has reached {:.2g} at {}", time, furthest.value,
                          furthest.place),
              "The heat that is set free grows with T faster than it is lost. Put in less heat, cool more, or give an "
              "earlier time.end.");
  return true;
}

std::string cause_of(const NewtonResult& result) {
  const StopReason reason = result.solve.reason;
  if (reason == StopReason::cancellation) return cancellation_cause;
  if (reason == StopReason::step_size) return "no step was short enough to follow the temperature";
  if (reason == StopReason::line_search) return "Newton's method found no step that lowers the residual";
  if (reason == StopReason::newton_iterations)
    return fmt::format("Newton's method had not converged after {} iterations", result.iterations);
  return reason == StopReason::max_iterations ? "a linear solve had not converged" : "a linear solve broke down";
}

std::string remedy_for(const Case& input, StopReason reason) {
  if (reason == StopReason::cancellation) return cancellation_remedy;
  if (reason == StopReason::max_iterations)
    return "Try a higher solver.max_iterations, or another solver.preconditioner.";
  if (input.analysis == Analysis::steady)
    return "Try a first guess nearer the answer in solver.initial, or `analysis: transient`: if the temperature runs "
           "away there, no steady state exists.";
  return "Look for a temperature that runs away, or a load that is singular, at that time. A load that switches on T, "
         "as "
         "a thermostat does, needs a narrow ramp in place of the jump.";
}

}  // namespace

void explain(const HeatRun& run, const Array<double>& rise, double time) {
  const std::vector<double> temperature = run.temperature_of(rise);
  explain_bad_numbers(run.job.input, run.model, {&run.space(), temperature, 1, time});
}

void fail(const HeatRun& run, const NewtonResult& result, const Array<double>& last, const Array<double>* out_of_range,
          double time) {
  if (fail_if_run_away(run, last, time)) return;
  const Array<double>& suspect = out_of_range ? *out_of_range : last;
  if (result.solve.reason == StopReason::not_finite) explain(run, suspect, time);
  std::string cause = when(run, time) + cause_of(result);
  if (const std::string fault = fault_at(run, suspect, time); !fault.empty()) cause += "; on the way, " + fault;
  set_failure(run, result.solve.reason, cause, remedy_for(run.job.input, result.solve.reason));
}

void fail_beyond_limit(const HeatRun& run, const StableLimit& limit) {
  const std::vector<double> rise = limit.rise.download();
  const NodalExtreme hottest = extreme_node(run.space(), rise, -1);
  set_failure(
      run, StopReason::unstable,
      fmt::format(
          "Newton's method finds no stable steady state: stability is lost at {:.3g} times the heat that the case "
          "puts in, where the temperature is highest at {}",
          limit.factor, hottest.place),
      "Beyond that, the temperature runs away. Put in less heat or cool more, or watch it with `analysis: transient`. "
      "If "
      "it settles again when far hotter, start from there with solver.initial.");
}

void fail_as_unstable(const HeatRun& run, const Array<double>& instability) {
  const std::vector<double> values = instability.download();
  set_failure(
      run, StopReason::unstable,
      fmt::format("the steady state that was found is unstable: stability is lost around {}, where a small rise in "
                  "temperature sets free more heat than it loses",
                  extreme_node(run.space(), values, 1).place),
      "Try another first guess in solver.initial, or none. `analysis: transient` shows where the temperature goes.");
}

void fail_below_absolute_zero(const HeatRun& run, std::span<const double> temperature, double time) {
  fail_below_absolute_zero(run, "the temperature at " + extreme_node(run.space(), temperature, 1).place, time);
}

void fail_below_absolute_zero(const HeatRun& run, const std::string& subject, double time) {
  set_failure(
      run, StopReason::below_absolute_zero,
      fmt::format("{}{} falls below absolute zero, which is {:g}", when(run, time), subject,
                  run.model.absolute_zero.value()),
      "Check the loads that take heat out, and that absolute_zero suits the scale. Beside a sudden or a narrow load, "
      "the mesh is too coarse there.");
}

bool keep_above_absolute_zero(const HeatRun& run, std::span<double> temperature) {
  if (!run.model.absolute_zero) return true;
  const double zero = *run.model.absolute_zero;
  std::array<double, 2> furthest{};  // below it, and above
  for (const double value : temperature)
    furthest = {std::max(furthest[0], zero - value), std::max(furthest[1], value - zero)};
  run.job.mesh.communicator.reduce(std::span<double>(furthest), MPI_MAX);
  if (furthest[0] > 1e-6 * furthest[1]) {
    fail_below_absolute_zero(run, temperature, 0);
    return false;
  }
  for (double& value : temperature) value = std::max(value, zero);
  return true;
}

}  // namespace lobatto
