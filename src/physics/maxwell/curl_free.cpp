#include "physics/maxwell/curl_free.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "operators/edges/cohomology.h"
#include "operators/edges/edge_fields.h"
#include "operators/vector_updates.h"
#include "physics/maxwell/fixed_edges.h"

namespace lobatto {
namespace {

template <class Material, class Make>
std::vector<Material> from_weights(const std::vector<Expression>& weights, const Make& make) {
  std::vector<Material> materials;
  materials.reserve(weights.size());
  for (const Expression& weight : weights) materials.push_back(make(weight));
  return materials;
}

/// The vertices of cells that lie at the `wanted` nodes of a space of degree 1. `wanted` must be ascending.
std::vector<Batch> vertices_at(const Space& nodes, const std::vector<int>& wanted) {
  std::vector<Entity> members;
  for (int block = 0; block < std::ssize(nodes.cell_nodes) && !wanted.empty(); ++block) {
    const int corners = lagrange_element(nodes.mesh->blocks[block].shape, 1).size();
    for (int index = 0; index < std::ssize(nodes.cell_nodes[block]); ++index)
      if (std::binary_search(wanted.begin(), wanted.end(), nodes.cell_nodes[block][index]))
        members.push_back({block, index / corners, index % corners});
  }
  return batches_of(*nodes.mesh, 0, members);
}

}  // namespace

CurlFreeFields::CurlFreeFields(MaxwellForms& forms, const std::vector<Expression>& weights, double tolerance)
    : forms_(&forms),
      dofs_(forms.dofs()),
      tolerance_(std::max(tolerance, 8 * std::numeric_limits<double>::epsilon())),
      scale_(operator_scale(*forms.model().mesh, forms.model().material_of,
                            [&](int index, const Point& middle, double /*size*/) { return weights[index](middle); })),
      mass_form_(CurlCurl("the mass", dofs_->backend(), *forms.model().mesh,
                          from_weights<CurlCurlMaterial>(
                              weights, [](const Expression& weight) { return CurlCurlMaterial{weight}; }),
                          forms.model().material_of, scale_)
                     .form(dofs_, forms.model().input->quadrature.value)),
      mass_(mass_form_),
      laplacian_("the mass of gradients", dofs_->backend(), *forms.model().mesh,
                 from_weights<DiffusionMaterial>(weights,
                                                 [](const Expression& weight) {
                                                   return DiffusionMaterial{{weight}, Expression(0)};
                                                 }),
                 forms.model().material_of, scale_),
      grounded_(forms.model().walls()) {
  grounded_.insert(grounded_.end(), forms.coefficients().conductors.begin(), forms.coefficients().conductors.end());
  const Space& edges = forms.edges(1)->space();
  const Space& nodes = *forms.nodes(1);
  Cohomology cohomology = find_cohomology(edges, nodes, edges_within(edges, grounded_), nodes_within(nodes, grounded_));
  for (Batch& roots : vertices_at(nodes, cohomology.roots)) grounded_.push_back(std::move(roots));
  lowest_ = std::move(cohomology.fields);

  const MaxwellCase& input = *forms.model().input;
  const int degree = input.degree.value;
  if (degree > 1 && !lowest_.empty())
    prolongation_.emplace(make_edge_transfer(forms.edges(1), dofs_).prolongation, Usage::once);
  gradient_.emplace(potentials(degree), dofs_);
  const auto on = [this](const std::shared_ptr<Dofs>& dofs, int points) {
    return Form{dofs, dofs, laplacian_.parts(*dofs, {points})};
  };
  LinearSystem system{on(gradient_->nodes(), input.quadrature.value)};
  system.preconditioner = [this, on, form = system.form](Precision precision) {
    return make_multigrid(form, [&](int lower) { return on(potentials(lower), lower + 1); }, precision, {});
  };
  system.to_factorise = [form = system.form] { return form; };
  SolverSettings settings = input.solver;
  settings.max_iterations = 1000;
  settings.krylov = KrylovMethod::cg;
  solver_.emplace(std::move(system), settings);
}

std::shared_ptr<Dofs> CurlFreeFields::potentials(int degree) {
  return potentials_zero_on(grounded_, forms_->nodes(degree), dofs_->backend());
}

void CurlFreeFields::prepare() {
  solver_->prepare();
  mass_.prepare();
  source_ = gradient_->nodes()->zeros<double>();
  potential_ = gradient_->nodes()->zeros<double>();
  load_ = dofs_->zeros<double>();
  for (const std::vector<double>& values : std::exchange(lowest_, {})) {
    Array<double> field(dofs_->device(), values);
    forms_->edges(1)->zero_fixed(field);  // the unknowns of hanging edges
    if (prolongation_) {
      const Array<double> lowest = std::exchange(field, dofs_->zeros<double>());
      prolongation_->apply(lowest, field);
    }
    add_harmonic(std::move(field));
  }
  prolongation_.reset();
}

void CurlFreeFields::add_harmonic(Array<double> field) {
  for (int pass = 0; pass < 2; ++pass) remove_from_field(field);  // the first pass may cancel most of the field
  mass_.apply(field, load_);
  const double factor = 1 / std::sqrt(dofs_->dot(field, load_));
  Harmonic& added = harmonic_.emplace_back(Harmonic{dofs_->zeros<double>(), dofs_->zeros<double>()});
  add_multiple(added.field, factor, field);
  add_multiple(added.load, factor, load_);
}

double CurlFreeFields::find_potential(const Array<double>& load) {
  gradient_->apply_transpose(load, source_);
  const double allowed = tolerance_ * one_norm(*dofs_, load);
  const double divergence = one_norm(*gradient_->nodes(), source_);
  potential_.zero();
  if (!(divergence > allowed)) return 0;
  const SolveResult result = solver_->solve(source_, potential_, allowed / divergence);
  if (!result.converged)
    throw Error(
        ExitStatus::not_converged, forms_->model().input->solver_place,
        fmt::format("the projection on the gradients ended at a relative residual of {:.2g}", result.relative_residual),
        "Flat or very stretched cells slow it down: see `lobatto mesh`.");
  return gradient_->nodes()->dot(source_, potential_);
}

double CurlFreeFields::remove_from_load(Array<double>& b) {
  const double given = one_norm(*dofs_, b);
  double removed = 0;
  // The projection is repeated, since the remaining load may be small beside the error of the first pass.
  for (double before = given; before > 0;) {
    removed += find_potential(b);
    Array<double> gradient = dofs_->zeros<double>();
    gradient_->add(1, potential_, gradient);
    mass_.apply(gradient, load_);
    add_multiple(b, -1, load_);
    for (const Harmonic& harmonic : harmonic_) {
      const double component = dofs_->dot(harmonic.field, b);
      add_multiple(b, -component, harmonic.load);
      removed += component * component;
    }
    const double left = one_norm(*dofs_, b);
    if (left > before / 10) break;
    before = left > 100 * tolerance_ * given ? left : 0;
    if (before == 0) b.zero();
  }
  return removed;
}

void CurlFreeFields::remove_from_field(Array<double>& x) {
  mass_.apply(x, load_);
  find_potential(load_);
  gradient_->add(-1, potential_, x);
  for (const Harmonic& harmonic : harmonic_) add_multiple(x, -dofs_->dot(harmonic.field, load_), harmonic.field);
}

}  // namespace lobatto
