#include "run/coupled/followers.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/case/no_answer.h"
#include "model/given/uniform_field.h"

namespace lobatto {

Followers::Followers(const Case& whole, const Mesh& mesh) : whole_(&whole), time_(std::make_shared<UniformField>()) {
  fields_.time->values = time_;
  for (const Physics& each : std::span(whole.physics->parts).subspan(1)) {
    Follower& follower = all_.emplace_back(Follower{part_of(whole, each, fields_)});
    const bool heats = std::ranges::count(each.fields, source_->name) > 0;
    // Its error must stay below what Newton's method has to reach.
    double& rtol = follower.part.input.solver.rtol;
    if (heats && follower.part.uses_temperature) rtol = std::min(rtol, std::max(rtol / 30, 1e-13));
    follower.model = each.bind(follower.part.input, mesh);
    if (!heats) continue;
    heater_ = &follower;
    joints_ = ElectricJoints(follower.part.input, *follower.model, mesh);
    follower.heat = find_field(follower.model->observables().fields, {source_->name, whole.physics_place});
  }
}

Expression Followers::source() const {
  return heater_ ? Expression::of_field(source_, whole_->physics_place, source_->name) : Expression();
}

bool Followers::source_depends_on_temperature() const { return heater_ != nullptr && heater_->part.uses_temperature; }

std::vector<Expression> Followers::forcings() const {
  return heater_ ? heater_->part.of_time : std::vector<Expression>();
}

std::shared_ptr<void> Followers::begin(Solution temperature, Backend& backend) {
  last_temperature_ = std::make_shared<const Solution>(std::move(temperature));
  fields_.temperature->values = temperature_ = std::make_shared<SolvedField>(Field{"temperature"}, last_temperature_);
  source_is_current_ = false;
  const auto analyses = std::make_shared<std::vector<std::shared_ptr<RepeatedLinearAnalysis>>>();
  for (Follower& follower : all_) {
    analyses->push_back(std::make_shared<RepeatedLinearAnalysis>(follower.part.input, *follower.model, backend));
    follower.analysis = analyses->back();
    follower.solution = std::make_shared<const Solution>(analyses->back()->empty_solution());
  }
  if (heater_ == nullptr) return analyses;
  source_->values = heat_ = std::make_shared<SolvedField>(heater_->heat.value(), heater_->solution);
  return std::make_shared<std::array<std::shared_ptr<void>, 2>>(
      std::array<std::shared_ptr<void>, 2>{analyses, joints_.begin(heater_->solution, backend)});
}

bool Followers::take_temperature(Solution temperature) {
  if (temperature.space->mesh->communicator.all(temperature.values == last_temperature_->values)) return false;
  last_temperature_ = std::make_shared<const Solution>(std::move(temperature));
  temperature_->update(last_temperature_);
  return true;
}

void Followers::solve(Follower& follower) {
  follower.solution = std::make_shared<const Solution>(follower.analysis.lock()->solve(follower.part.changes));
}

bool Followers::follow(double time, const std::function<Solution()>& temperature) {
  if (time != time_->value()) {
    time_->set(time);
    if (heater_ && !heater_->part.of_time.empty()) source_is_current_ = false;
  }
  if (source_depends_on_temperature() && take_temperature(temperature())) source_is_current_ = false;
  if (heater_ == nullptr || source_is_current_) return true;
  try {
    solve(*heater_);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input && error.status() != ExitStatus::not_converged) throw;
    failure_ = error;
    return false;
  }
  heat_->update(heater_->solution);
  joints_.set_voltage(heater_->solution);
  source_is_current_ = true;
  return true;
}

// The source stays that of the last follow(), whose temperature is this one to within the solver's tolerance.
void Followers::settle(const Solution& temperature) {
  if (all_.size() == 1 && heater_ != nullptr) return;
  if (take_temperature({.space = temperature.space, .values = temperature.values}) && source_depends_on_temperature())
    source_is_current_ = false;
  try {
    for (Follower& follower : all_)
      if (&follower != heater_) solve(follower);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    throw input_error(error.place(),
                      fmt::format("{}with temperatures from {:.6g} to {:.6g}, {}", at_time(*whole_, time_->value()),
                                  temperature_->least, temperature_->most, error.cause()),
                      error.remedy());
  }
}

}  // namespace lobatto
