#include "physics/maxwell/model.h"

#include <fmt/core.h>

#include "basis/nedelec.h"
#include "model/sampling/checked_value.h"
#include "model/sampling/describe.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

void check_edge_elements(const MaxwellCase& input, const Mesh& mesh) {
  for (const CellBlock& block : mesh.blocks)
    if (!has_nedelec_element(block.shape))
      throw input_error(input.physics_place,
                        fmt::format("maxwell needs tet or hex cells, and the mesh has {} cells", name_of(block.shape)),
                        mesh.dimension == 3
                            ? "Mesh the body with tetrahedra alone, or with hexahedra alone."
                            : "Extrude it into one layer of hexahedra. For currents normal to a plane, physics: heat "
                              "with a conductivity of 1/mu gives the potential.");
  const int degree = input.degree.value;
  if (degree > max_nedelec_degree)
    throw input_error(
        input.degree.place, fmt::format("degree {} is too high for edge elements", degree),
        fmt::format("Use a degree of at most {}, and mesh.refine for more accuracy.", max_nedelec_degree));
  for (const CellBlock& block : mesh.blocks)
    if (const int least = degree + (is_tensor(block.shape) ? 1 : 2); input.quadrature.value < least)
      throw input_error(input.quadrature.place,
                        fmt::format("quadrature {} would leave fields of degree {} on {} cells without energy",
                                    input.quadrature.value, degree, name_of(block.shape)),
                        fmt::format("Use at least {}.", least));
}

void check_edge_solver(const MaxwellCase& input) {
  if (input.solver.preconditioner == PreconditionerKind::amg)
    throw input_error(input.solver_place, "solver.preconditioner: amg does not work on edge elements",
                      "Use multigrid, which has an algebraic cycle for them below degree 1.");
  if (const SmootherKind kind = input.solver.smoother; kind == SmootherKind::schwarz || kind == SmootherKind::lines)
    throw input_error(input.solver_place,
                      fmt::format("solver.smoother: {} does not work on edge elements",
                                  kind == SmootherKind::lines ? "lines" : "schwarz"),
                      "Use auto.");
}

void check_three_components(const VectorExpression& vector) {
  if (!vector.empty() && vector.size() != 3)
    throw input_error(vector[0].place(),
                      fmt::format("{} needs 3 components, and has {}", vector[0].key(), vector.size()),
                      "Write it as [x, y, z].");
}

void check_sign(const Expression& coefficient, bool may_be_zero, const Mesh& mesh, const Point& at) {
  const double value = finite_value(coefficient, mesh, at);
  if (value > 0 || (value == 0 && may_be_zero)) return;
  throw input_error(coefficient.place(),
                    fmt::format("{} is {:.9g} at {}", coefficient.key(), value, describe_point(mesh, at)),
                    may_be_zero ? "Make it 0 or more everywhere." : "Make it positive everywhere.");
}

}  // namespace

std::vector<Batch> MaxwellModel::walls() const {
  std::vector<Batch> all;
  for (const TangentialValue& entry : fixed) all.insert(all.end(), entry.faces.begin(), entry.faces.end());
  return all;
}

MaxwellModel bind_maxwell_model(const MaxwellCase& input, const Mesh& mesh) {
  check_edge_elements(input, mesh);
  check_edge_solver(input);
  MaxwellModel model{&input, &mesh, assign_materials(input, mesh), {}};
  for (const MaxwellMaterialEntry& material : input.materials) {
    check_three_components(material.current_density);
    if (input.analysis == Analysis::modal && !material.reaction.is_zero())
      throw input_error(material.reaction.place(), "reaction is not 0, so every gradient would be a mode of the cavity",
                        "Remove it, or use analysis: steady.");
  }
  for (const MaxwellBoundaryEntry& entry : input.boundaries) {
    check_three_components(entry.tangential);
    model.fixed.push_back({batches_of(mesh, named_groups(mesh, entry.groups, 1, 2)), entry.tangential});
  }
  return model;
}

void check_coefficients(const MaxwellModel& model, int count) {
  const MaxwellCase& input = *model.input;
  const Mesh& mesh = *model.mesh;
  const MaterialCells cells = cells_by_material(mesh, model.material_of, input.materials.size());
  for (int index = 0; index < std::ssize(input.materials); ++index) {
    const MaxwellMaterialEntry& material = input.materials[index];
    const auto check = [&](const Point& at) {
      check_sign(material.permeability, /*may_be_zero=*/false, mesh, at);
      if (input.analysis == Analysis::modal) check_sign(material.permittivity, /*may_be_zero=*/false, mesh, at);
      check_sign(material.reaction, /*may_be_zero=*/true, mesh, at);
      for (const Expression& component : material.current_density) finite_value(component, mesh, at);
    };
    mesh.communicator.together([&] { for_each_point(cells[index], count, check); });
  }
}

}  // namespace lobatto
