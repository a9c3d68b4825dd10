#include "physics/maxwell/forms.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "kernels/laws/edge_coefficients.h"
#include "kernels/loops/krylov.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/mapped_points.h"
#include "operators/bound_term.h"
#include "physics/maxwell/fixed_edges.h"
#include "space/edge_space.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

constexpr double no_minimum = std::numeric_limits<double>::infinity();

/// The largest c at a cell's points.
double reaction_in(const MaxwellModel& model, int block, int cell, MappedRule& rule) {
  const Expression& reaction = model.material(block, cell).reaction;
  if (reaction.is_constant()) return reaction({});
  double largest = 0;
  for (const Point& at : rule.positions(cell)) largest = std::max(largest, reaction(at));
  return largest;
}

double shortest_edge(const CellBlock& block, int cell) {
  const Element& geometry = lagrange_element(block.shape, block.order);
  const std::span<const Point> nodes = block.coordinates_of(cell);
  double shortest = no_minimum;
  for (int edge = 0; edge < std::ssize(reference_cell(block.shape).entities[1]); ++edge) {
    const std::vector<int>& along = geometry.closure(1, edge);
    shortest = std::min(shortest, length_of(difference(nodes[along.back()], nodes[along.front()])));
  }
  return shortest;
}

CoefficientSummary summarize_coefficients(const MaxwellModel& model) {
  const Mesh& mesh = *model.mesh;
  // Over the cells, the least of: mu, 1 / mu, c where it is above 0, c h² there, and h² elsewhere.
  std::array<double, 5> least{no_minimum, no_minimum, no_minimum, no_minimum, no_minimum};
  const auto lower = [&](int which, double value) {
    least[which] = value > 0 ? std::min(least[which], value) : least[which];
  };
  CoefficientSummary coefficients;
  for (const Batch& all : cell_batches(mesh)) {
    MappedRule rule(all, model.input->quadrature.value);
    const Point centre = reference_centre(all.cell_block().shape);
    MappedPoints middle(all, {&centre, 1});
    Batch conductors{all, {}};
    for (const int cell : all.cells) {
      const Expression& permeability = model.material(all.block, cell).permeability;
      const double mu = permeability(permeability.is_constant() ? Point{} : middle.positions(cell)[0]);
      const double c = reaction_in(model, all.block, cell, rule);
      const double square = std::pow(shortest_edge(all.cell_block(), cell), 2);
      lower(0, mu);
      lower(1, 1 / mu);
      lower(2, c);
      c > 0 ? lower(3, c * square) : lower(4, square);
      if (c > 0) conductors.cells.push_back(cell);
    }
    if (!conductors.cells.empty()) coefficients.conductors.push_back(std::move(conductors));
  }
  mesh.communicator.reduce(std::span<double>(least), MPI_MIN);
  const auto [mu, reluctivity, c, conducting, insulating] = least;
  coefficients.is_singular = insulating < no_minimum;
  // The lowest nonzero eigenvalue of the curl term is at least about ten times reluctivity / diagonal².
  const BoundingBox box = bounding_box(mesh);
  const Point diagonal = difference(box.upper, box.lower);
  coefficients.floor = std::min(reluctivity / dot(diagonal, diagonal), 1e-2 * c);
  coefficients.suits_floats = c == no_minimum || mu * std::min(conducting, coefficients.floor * insulating) > 1e-5;
  return coefficients;
}

std::vector<CurlCurlMaterial> edge_materials(const MaxwellModel& model, double floor) {
  std::vector<CurlCurlMaterial> materials;
  for (const MaxwellMaterialEntry& material : model.input->materials)
    materials.push_back({floor > 0 ? material.reaction.at_least(floor) : material.reaction, material.permeability});
  return materials;
}

double curl_curl_scale(const MaxwellModel& model) {
  return operator_scale(*model.mesh, model.material_of, [&](int index, const Point& middle, double size) {
    const MaxwellMaterialEntry& material = model.input->materials[index];
    return 1 / (material.permeability(middle) * size * size) + material.reaction(middle);
  });
}

}  // namespace

MaxwellForms::MaxwellForms(const MaxwellModel& model, Backend& backend)
    : model_(&model),
      backend_(&backend),
      points_(model.input->quadrature.value),
      coefficients_(summarize_coefficients(model)),
      scale_(curl_curl_scale(model)),
      operator_("curl-curl", backend, *model.mesh, edge_materials(model, 0), model.material_of, scale_) {
  const Mesh& mesh = *model.mesh;
  const std::vector<CurlCurlMaterial> floored = edge_materials(model, coefficients_.floor);
  if (coefficients_.is_singular)
    definite_.emplace("shifted curl-curl", backend, mesh, floored, model.material_of, scale_);
  if (mesh.communicator.any(!coefficients_.conductors.empty())) {
    std::vector<DiffusionMaterial> materials;
    materials.reserve(floored.size());
    for (const CurlCurlMaterial& material : floored) materials.push_back({{material.reaction}, Expression(0)});
    on_gradients_.emplace("the reaction of gradients", backend, mesh, materials, model.material_of, scale_);
  }

  std::vector<std::vector<Expression>> rows;
  for (const MaxwellMaterialEntry& material : model.input->materials) rows.push_back(material.current_density);
  const auto table = std::make_shared<const DeviceExpressions>(backend.device(), rows, 3);
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    CellSet cells = select_cells(mesh, block, [&](int cell) {
      const VectorExpression& current = model.material(block, cell).current_density;
      return !std::all_of(current.begin(), current.end(), std::mem_fn(&Expression::is_zero));
    });
    if (!mesh.communicator.any(cells.size() > 0)) continue;
    const Rule rule = gauss_rule(cells.shape, points_);
    const Patch& patch = currents_.emplace_back(backend, std::move(cells), table, &model.material_of[block]);
    if (coefficients_.is_singular)
      squared_currents_.push_back(
          data_from_term(backend, patch.evaluating<kernels::SquaredCurrent>("the square of the current", rule, 1)));
  }
}

const std::shared_ptr<Dofs>& MaxwellForms::edges(int degree) {
  std::shared_ptr<Dofs>& made = edges_[degree];
  if (made) return made;
  const auto space = std::make_shared<const Space>(make_edge_space(*model_->mesh, degree));
  return made = edges_zero_on(model_->walls(), space, *backend_);
}

const std::shared_ptr<const Space>& MaxwellForms::nodes(int degree) {
  std::shared_ptr<const Space>& made = nodes_[degree];
  if (!made) made = shared_space(*model_->mesh, degree);
  return made;
}

Form MaxwellForms::load() {
  Form form{nullptr, dofs(), {}};
  for (const Patch& patch : currents_)
    form.parts.push_back(edge_load_part(patch, *dofs(), gauss_rule(patch.cells()->shape, points_), scale_));
  return form;
}

double MaxwellForms::squared_current() const {
  double sum = 0;
  for (const auto& data : squared_currents_) {
    const auto squares = data->get<double>();
    sum += backend_->device().sum(squares->size(), kernels::AbsoluteSum{{}, squares->data()})[0];
  }
  return backend_->communicator().sum(sum);
}

EdgeLevel MaxwellForms::level(int degree) {
  const CurlCurl& matrix = definite_ && (degree == 1 || on_gradients_) ? *definite_ : operator_;
  int points = 0;
  for (const CellBlock& block : model_->mesh->blocks)
    points = std::max(points, matrix.exact_points(block.shape, degree));
  EdgeLevel made{matrix.form(edges(degree), points), nullptr, std::nullopt};
  if (degree > 1 && !on_gradients_) return made;
  const auto potentials = potentials_zero_on(model_->walls(), nodes(degree), *backend_);
  made.gradient = std::make_shared<const DiscreteGradient>(potentials, edges(degree));
  if (on_gradients_) made.on_gradients = Form{potentials, potentials, on_gradients_->parts(*potentials, {points})};
  return made;
}

std::unique_ptr<Preconditioner> MaxwellForms::preconditioner(Precision precision) {
  const int degree = model_->input->degree.value;
  if (precision == Precision::fp32 && degree > 1 && !coefficients_.suits_floats) {
    backend_->record_fallback("multigrid runs in FP64, since FP32 would lose the reaction beside the curl");
    precision = Precision::fp64;
  }
  return make_edge_multigrid(
      degree, [this](int each) { return level(each); }, precision);
}

}  // namespace lobatto
