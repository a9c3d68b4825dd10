#include "solvers/eigen/shifted_preconditioner.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/log.h"
#include "base/phase.h"
#include "solvers/direct/factorised_cycle.h"

namespace lobatto {

ShiftedPreconditioner::ShiftedPreconditioner(const Eigenproblem& problem, int width, const SolverSettings& settings)
    : problem_(&problem),
      settings_(settings),
      demand_{.modes = width},
      smoother_(problem.coarse_forms && may_be_multigrid(settings.preconditioner)
                    ? choose_smoother(problem.stiffness, settings.smoother)
                    : SmootherChoice{}),
      choice_(
          problem.stiffness,
          problem.coarse_forms ? MethodChoice::FormAt(std::bind_front(&ShiftedPreconditioner::level, this)) : nullptr,
          smoother_.plan, settings),
      method_(choice_.first(demand_)) {}

const Form& ShiftedPreconditioner::level(int degree) {
  if (!levels_.contains(degree)) levels_.emplace(degree, problem_->coarse_forms(degree));
  return levels_.at(degree);
}

Form ShiftedPreconditioner::shifted(Form form) const {
  if (shift_ > 0)
    for (SubOperator& part : problem_->masses(form.test, shift_).parts) form.parts.push_back(std::move(part));
  return form;
}

std::unique_ptr<Preconditioner> ShiftedPreconditioner::make() {
  const Form& stiffness = problem_->stiffness;
  if (settings_.preconditioner == PreconditionerKind::none) return nullptr;
  if (settings_.preconditioner == PreconditionerKind::jacobi) return make_jacobi(stiffness);
  if (settings_.preconditioner == PreconditionerKind::amg) return make_assembled_amg(shifted(stiffness));
  const std::shared_ptr<const Factorisation> plan = choice_.plan(method_);
  if (choice_.is_direct(method_))
    return make_direct(problem_->to_factorise ? problem_->to_factorise() : shifted(stiffness), plan);

  const Precision precision = settings_.mixed_precision ? Precision::fp32 : Precision::fp64;
  if (problem_->preconditioner) return problem_->preconditioner(precision);
  if (!std::exchange(has_logged_smoother_, true) && stiffness.test->space().degree > 1)
    log::line("smoother", smoother_.plan.description);
  const auto as_level = [this](const Form& form) {
    return form.test->space().degree == std::max(method_, 1) ? shifted(form) : form;
  };
  return make_multigrid(
      as_level(stiffness), [&](int degree) { return as_level(level(degree)); }, precision, smoother_, false, plan);
}

void ShiftedPreconditioner::set_up() {
  const Phase phase("Setup");
  if (!made_) made_ = make();
  try {
    if (made_) made_->prepare();
  } catch (const BadDiagonal&) {
    if (std::string_view(used().name) != "multigrid" || !std::exchange(settings_.mixed_precision, false)) throw;
    made_.reset();
    made_ = make();
    made_->prepare();
    problem_->stiffness.test->backend().record_fallback(
        "the coefficients span more than FP32 can hold, so multigrid is set up again in FP64");
  }
}

bool ShiftedPreconditioner::prepare(double shift, double highest) {
  // A factorisation is dear to make again, and bears a shift so small that few bodies need a lower one.
  const double wanted = method_ > 0 ? std::min(shift, 1e-13 * highest) : shift;
  if (is_prepared_ && wanted >= shift_ / 30) return true;
  if (std::exchange(is_prepared_, false)) made_.reset();
  shift_ = wanted;
  try {
    set_up();
  } catch (const Error& failure) {
    if (try_another(failure)) return prepare(shift > 0 ? std::max(shift, lowest_shift() * highest) : 0, highest);
    if (failure.status() != ExitStatus::not_converged) throw;
    log::notice("the operator is singular to double precision, so the preconditioner cannot be set up");
    return false;
  }
  return is_prepared_ = true;
}

bool ShiftedPreconditioner::try_another(const Error& failure) {
  const bool is_singular = failure.status() == ExitStatus::not_converged;
  if (method_ == 0) return is_singular && rescue();
  if (!choice_.is_free() || !(is_singular || failure.status() == ExitStatus::out_of_resources)) return false;
  problem_->stiffness.test->backend().record_fallback(
      fmt::format("{}, so multigrid is used",
                  is_singular ? "the factorisation met a negative pivot" : "the factor does not fit the memory"));
  may_factorise_ = false;
  method_ = 0;
  made_.reset();
  return true;
}

bool ShiftedPreconditioner::change_over(std::optional<int> method, const char* reason) {
  if (!method) return false;
  log::end_progress();
  log::line("solver", fmt::format("{}, so a factorisation takes over", reason));
  method_ = *method;
  made_.reset();
  is_prepared_ = false;
  return true;
}

bool ShiftedPreconditioner::reconsider(double iterations) {
  return may_factorise_ && change_over(choice_.cheaper(method_, iterations, demand_), "the iteration is slow");
}

bool ShiftedPreconditioner::rescue() {
  return may_factorise_ &&
         change_over(choice_.rescue(method_, settings_.max_iterations, demand_), "multigrid cannot be set up");
}

PreconditionerUsed ShiftedPreconditioner::used() const {
  return preconditioner_of(settings_.preconditioner, method_, problem_->stiffness.test->space().degree);
}

}  // namespace lobatto
