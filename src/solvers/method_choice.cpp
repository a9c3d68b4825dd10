#include "solvers/method_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/log.h"
#include "basis/element.h"
#include "operators/linked_form.h"
#include "solvers/direct/factorised_cycle.h"

namespace lobatto {
namespace {

ProblemCounts counts_of(const Dofs& dofs, bool has_levels, bool has_convection, const SmootherPlan& smoother,
                        bool deterministic, double memory_bytes) {
  const Space& space = dofs.space();
  const Mesh& mesh = *space.mesh;
  const Communicator& communicator = dofs.communicator();
  ProblemCounts counts{.cells = {},
                       .degree = space.degree,
                       .components = dofs.components(),
                       .unknowns = static_cast<double>(dofs.global_size()),
                       .nodes = static_cast<double>(space.global_count),
                       .node_degree = space.degree,
                       .is_solid = dofs.are_displacements(),
                       .has_levels = has_levels,
                       .has_convection = has_convection,
                       .smoothing_effort = smoothing_cost(smoother, dofs.smoothing_effort()),
                       .stretch = smoother.stretch,
                       .has_lines = smoother.has_lines,
                       .ranks = communicator.size(),
                       .on_gpu = !dofs.device().is_host(),
                       .deterministic = deterministic,
                       .memory_bytes = memory_bytes};
  bool has_edge_elements = false;
  for (std::size_t i = 0; i < mesh.blocks.size(); ++i) {
    const CellBlock& block = mesh.blocks[i];
    const auto cells = static_cast<double>(communicator.sum(std::int64_t{block.count}));
    const auto width = communicator.max(block.count > 0 ? std::ssize(space.cell_nodes[i]) / block.count : 0);
    counts.cells[block.shape] += cells;
    counts.cell_entries += cells * std::pow(width * dofs.components(), 2);
    has_edge_elements = has_edge_elements || width > lagrange_element(block.shape, space.degree).size();
  }
  if (has_edge_elements) {
    counts.nodes = static_cast<double>(communicator.sum(std::ssize(mesh.global_vertices)));
    counts.node_degree = 1;
  }
  return counts;
}

}  // namespace

MethodChoice::MethodChoice(const Form& form, FormAt form_at, const SmootherPlan& smoother,
                           const SolverSettings& settings, bool has_convection)
    : dofs_(form.test.get()),
      links_(linked_pairs(form)),
      form_at_(std::move(form_at)),
      settings_(settings),
      is_free_(settings.preconditioner == PreconditionerKind::automatic && settings.krylov != KrylovMethod::petsc),
      has_convection_(has_convection),
      memory_bytes_(dofs_->communicator().min(host_memory_bytes())),
      costs_(counts_of(*dofs_, form_at_ != nullptr, has_convection, smoother, settings.deterministic, memory_bytes_)) {}

int MethodChoice::first(const Demand& demand) {
  if (settings_.preconditioner == PreconditionerKind::direct) return dofs_->space().degree;
  if (!starts_by_cost(settings_)) return 0;
  return costs_.first_choice(demand, [this](int degree) { return size_of(degree); });
}

bool MethodChoice::allows(int method) {
  if (method <= 0) return method == 0;
  return (is_direct(method) || (form_at_ && method < dofs_->space().degree)) && costs_.fits(method, size_of(method));
}

// An exact solve at degree 1 may be cheaper than the algebraic cycle, but it does not cure a slow iteration.
std::optional<int> MethodChoice::stronger(int present, double seconds, const Demand& demand) {
  if (!is_free_) return std::nullopt;
  const int lowest = std::max(present + 1, std::min(2, dofs_->space().degree));
  return costs_.cheapest(lowest, seconds, demand, [this](int degree) { return size_of(degree); });
}

std::optional<int> MethodChoice::cheaper(int present, double iterations, const Demand& demand) {
  return stronger(present, iterations * iteration_seconds(present, demand), demand);
}

std::optional<int> MethodChoice::rescue(int present, double iterations, const Demand& demand) {
  return stronger(present, std::max(1.0, iterations * iteration_seconds(present, demand)), demand);
}

double MethodChoice::iteration_seconds(int method, const Demand& demand) {
  return costs_.iteration(method, size_of(method), demand);
}

double MethodChoice::set_up_iterations(int method) {
  return costs_.set_up(method, size_of(method)) / iteration_seconds(method, {});
}

const std::shared_ptr<Factorisation>& MethodChoice::ordered(int degree) {
  if (plans_.contains(degree)) return plans_.at(degree);
  direct::Elimination elimination = is_direct(degree)
                                        ? direct::plan_elimination(dofs_->space(), dofs_->components(), links_)
                                        : direct::plan_elimination(form_at_(degree).test->space(), dofs_->components(),
                                                                   linked_pairs(form_at_(degree)));
  direct::Package package = direct::choose_package(elimination.size.flops, dofs_->communicator().size(),
                                                   settings_.deterministic, has_convection_);
  return plans_[degree] = std::make_shared<Factorisation>(Factorisation{std::move(elimination), std::move(package)});
}

direct::FactorSize MethodChoice::size_of(int method) {
  return method > 0 ? ordered(method)->elimination.size : direct::FactorSize{};
}

std::shared_ptr<const Factorisation> MethodChoice::plan(int method) {
  if (method == 0) return nullptr;
  if (std::exchange(announced_, method) == method) return ordered(method);
  const auto require_room = [&](const direct::FactorSize& size) {
    if (const double bytes = costs_.peak_bytes(method, size); bytes > memory_bytes_)
      throw resource_error(fmt::format("the factorisation needs {:.3g} GB or more on one rank, and there are {:.3g} GB",
                                       bytes / 1e9, memory_bytes_ / 1e9),
                           "Use solver.preconditioner: auto or multigrid.");
  };
  require_room({costs_.guess(method).entries / 4, costs_.guess(method).flops});  // even the order may not fit
  require_room(size_of(method));
  const std::shared_ptr<Factorisation>& made = ordered(method);
  log::end_progress();
  log::line("factor", fmt::format("{}, by {}{}: {:.3g} million entries",
                                  is_direct(method) ? "the whole matrix" : fmt::format("multigrid's degree {}", method),
                                  made->package.name, made->package.is_distributed ? " on all ranks" : "",
                                  made->elimination.size.entries / 1e6));
  if (made->package.is_slow())
    dofs_->backend().record_fallback("without CHOLMOD or MUMPS, PETSc's own factorisation is used, which is slow");
  return made;
}

double smoothing_cost(const SmootherPlan& smoother, double effort) {
  if (smoother.schwarz_steps > 0) return 0.8 * smoother.schwarz_steps;
  return std::max(1.0, smoother.relief * effort) * (smoother.has_lines ? 1.5 : 1);
}

PreconditionerUsed preconditioner_of(PreconditionerKind kind, int method, int degree) {
  switch (kind) {
    case PreconditionerKind::jacobi: return {"jacobi"};
    case PreconditionerKind::amg: return {"amg"};
    case PreconditionerKind::none: return {"none"};
    default: return method == degree ? PreconditionerUsed{"direct"} : PreconditionerUsed{"multigrid", method};
  }
}

void Forecast::observe(double residual) {
  least_.push_back(least_.empty() ? residual : std::min(least_.back(), residual));
}

double Forecast::iterations_to(double target) const {
  const std::size_t taken = least_.size(), later = taken / 2;
  if (taken < 4 || !(least_.back() > target)) return 0;
  const double rate = std::log(least_[taken - 1 - later] / least_.back()) / static_cast<double>(later);
  const double most = 2 * static_cast<double>(taken);
  return rate > 0 ? std::min(most, std::log(least_.back() / target) / rate) : most;
}

}  // namespace lobatto
