#include "physics/maxwell/systems.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/wording.h"
#include "model/binding/bad_numbers.h"
#include "operators/links.h"
#include "operators/vector_updates.h"
#include "physics/maxwell/curl_free.h"
#include "physics/maxwell/fixed_edges.h"

namespace lobatto {
namespace {

template <class Problem>
class EdgeSystem : public Problem {
 public:
  EdgeSystem(const MaxwellModel& model, Backend& backend)
      : forms_(model, backend), dofs_(forms_.dofs()), nodes_(forms_.nodes(input().degree.value)) {}

  Dofs& dofs() const override { return *dofs_; }
  double scale() const override { return forms_.scale(); }
  std::shared_ptr<const Space> nodal_space() const override { return nodes_; }
  bool suits_amg() const override { return false; }

  void explain_bad_numbers() const override {
    throw_bad_coefficient(input(), "the coefficients, the currents",
                          [this](int points) { check_coefficients(forms_.model(), points); });
  }

 protected:
  const MaxwellCase& input() const { return *forms_.model().input; }
  MaxwellForms& forms() { return forms_; }

  Solution on_host(const Array<double>& x) const {
    return {.space = nodes_, .components = 3, .values = download_values(*dofs_, x), .edges = dofs_->shared_space()};
  }

 private:
  MaxwellForms forms_;
  std::shared_ptr<Dofs> dofs_;
  std::shared_ptr<const Space> nodes_;
};

class Magnetostatics final : public EdgeSystem<LinearProblem> {
 public:
  using EdgeSystem::EdgeSystem;

  LinearSystem matrix() override {
    LinearSystem system{forms().matrix()};
    const PreconditionerKind kind = input().solver.preconditioner;
    if (kind == PreconditionerKind::jacobi || kind == PreconditionerKind::none) return system;
    system.preconditioner = [this](Precision precision) { return forms().preconditioner(precision); };
    system.to_factorise = [this] { return forms().definite_matrix(); };
    return system;
  }

  /// The load, without the part that no field can balance.
  Array<double> load() override {
    if (forms().coefficients().is_singular)
      curl_free_.emplace(forms(), std::vector(input().materials.size(), Expression(1)), 1e-4 * input().solver.rtol);
    Array<double> b(dofs().device(), dofs().size());
    Operator<double>(forms().load(), Usage::once).apply({}, b);
    if (!std::isfinite(one_norm(dofs(), b))) explain_bad_numbers();
    if (curl_free_) {
      curl_free_->prepare();
      announce_projection(curl_free_->remove_from_load(b));
    }
    return b;
  }

  RefinedSolution refine(LinearSolver& solver, const Array<double>& b, Loading /*loading*/, Array<double> x) override {
    RefinedSolution refined{std::move(x)};
    if (has_boundary_values_) refined.corrections = correct(solver, b, refined.x);
    if (refined.corrections.converged && curl_free_) curl_free_->remove_from_field(refined.x);
    return refined;
  }

  Solution solve(const LinearSolve& solve) override {
    const SparseVector fixed = boundary_values();
    has_boundary_values_ = !fixed.is_zero(dofs().communicator());
    return on_host(solve(*this, fixed, Loading::with_load).x);
  }

 private:
  SparseVector boundary_values() { return {dofs().fixed(), tangential_values(forms().model(), dofs())}; }

  /// The first solve stops at a residual that is small beside the curl of the boundary values alone. Where those values
  /// are mostly a gradient, that curl dwarfs the currents. So x is corrected until its residual is small beside the
  /// currents.
  SolveResult correct(LinearSolver& solver, const Array<double>& b, Array<double>& x) {
    const double rtol = input().solver.rtol;
    SolveResult total{.converged = true};
    Array<double> r(dofs().device(), dofs().size());
    Array<double> correction;
    for (double last = std::numeric_limits<double>::infinity(); total.converged;) {
      solver.matrix().apply_to_all_rows(x, r);
      const double target = rtol * two_norm(dofs(), r);
      blend(r, 1, b, -1);
      dofs().zero_fixed(r);
      const double noise = solver.round_off_floor(x) / 100;
      if (two_norm(dofs(), r) <= std::max(100 * target, 10 * noise)) break;
      if (curl_free_) curl_free_->remove_from_load(r);  // rounding has left a part that no field can balance
      const double norm = two_norm(dofs(), r);
      if (!(norm > 0 && norm < last / 2)) break;
      last = norm;
      if (correction.size() == 0) correction = dofs().zeros<double>();
      const int before = total.iterations;
      total = solver.solve(r, correction, std::clamp(std::max(target, noise) / norm, rtol, 0.1));
      total.iterations += before;
      add_multiple(x, 1, correction);
    }
    return total;
  }

  void announce_projection(double removed) {
    const double whole = forms().squared_current();
    const double fraction = whole > 0 ? std::sqrt(removed * curl_free_->mass_scale() / whole) / scale() : 0;
    log::line("source", fmt::format("projecting out the gradients and {} removed {:.3g} of its L2 norm",
                                    counted(curl_free_->harmonic_count(), "harmonic field"), fraction));
    if (fraction > 0.01)
      log::notice(
          fmt::format("{:.3g}% of current_density does not flow in closed loops, so it makes no field and was "
                      "removed; check its divergence, and that it leaves only through a wall that it returns by",
                      100 * fraction));
  }

  std::optional<CurlFreeFields> curl_free_;  ///< if the operator is singular
  bool has_boundary_values_ = false;
};

class CavityModes final : public EdgeSystem<ModalProblem> {
 public:
  CavityModes(const MaxwellModel& model, Backend& backend)
      : EdgeSystem(model, backend), curl_free_(forms(), permittivities(), 1e-3 * input().solver.rtol) {}

  Eigenproblem equations() override {
    const Form stiffness = forms().matrix();
    curl_free_.prepare();
    return {.stiffness = stiffness,
            .mass = curl_free_.mass(),
            .preconditioner = [this](Precision precision) { return forms().preconditioner(precision); },
            .to_factorise = [this] { return forms().definite_matrix(); },
            .project = [this](Array<double>& x) { curl_free_.remove_from_field(x); }};
  }

  double mass_scale() const override { return curl_free_.mass_scale(); }
  Solution solution(RefinedSolution mode) const override { return on_host(mode.x); }

 private:
  std::vector<Expression> permittivities() const {
    std::vector<Expression> all;
    for (const MaxwellMaterialEntry& material : input().materials) all.push_back(material.permittivity);
    return all;
  }

  CurlFreeFields curl_free_;
};

}  // namespace

std::unique_ptr<LinearProblem> make_magnetostatics(const MaxwellModel& model, Backend& backend) {
  return std::make_unique<Magnetostatics>(model, backend);
}

std::unique_ptr<ModalProblem> make_cavity_modes(const MaxwellModel& model, Backend& backend) {
  return std::make_unique<CavityModes>(model, backend);
}

}  // namespace lobatto
