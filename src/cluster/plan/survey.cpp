#include "cluster/plan/survey.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "backends/choice/open_backend.h"
#include "io/table/point_file.h"
#include "mesh/generate/box.h"
#include "mesh/geometry/geometry.h"
#include "problem/forms/cell_classes.h"
#include "problem/forms/cell_metrics.h"
#include "problem/heat/checks.h"
#include "problem/job.h"
#include "problem/maxwell/model.h"
#include "problem/run_summary.h"
#include "problem/solid/hyper/materials.h"
#include "problem/solid/restraints.h"
#include "solvers/schwarz/choice.h"
#include "space/split_space.h"

namespace lobatto {
namespace {

constexpr int few_cells = 20'000;

/// The same body and sides, and cells of about the same shape. Counts stay multiples of 6, as Kershaw's map needs.
Box with_few_cells(Box box) {
  while (std::accumulate(box.cells.begin(), box.cells.end(), 1.0, std::multiplies<>()) > few_cells)
    for (int& count : box.cells)
      if (count > 6) count = 6 * ((count - 1) / 12 + 1);
  return box;
}

/// A direction, at which coefficients are tried. An even count misses the cells' centres, where one may be singular.
int trial_points(const Mesh& mesh) { return global_cell_count(mesh) > few_cells ? 2 : 4; }

bool varies_in_space(const MaterialEntry& material) {
  std::vector<Expression> all = material.conductivity;
  all.insert(all.end(), {material.reaction, material.young, material.poisson, material.permeability});
  return !all_constant(all);
}

Survey survey_cells(const Case& input, const Mesh& mesh, const MaterialMap& material_of, const Census& census) {
  std::vector<bool> stores(std::max<std::size_t>(input.materials.size(), 1));
  std::transform(input.materials.begin(), input.materials.end(), stores.begin(), varies_in_space);
  Survey survey{census, mesh.space_dimension};
  const auto cells = static_cast<double>(global_cell_count(mesh));
  for (const ClassOfCells& each : sort_cells(mesh, material_of, stores))
    survey.geometry_shares[static_cast<int>(each.geometry)] += each.cells.size() / cells;
  mesh.communicator.reduce(std::span<double>(survey.geometry_shares), MPI_SUM);
  for (const CellBlock& block : mesh.blocks) survey.geometry_order = std::max(survey.geometry_order, block.order);
  return survey;
}

bool would_use_schwarz(const Case& input, const Mesh& mesh, const std::vector<DiffusionMaterial>& materials,
                       const MaterialMap& material_of) {
  const auto has_tensor_cells = [](const CellBlock& block) { return is_tensor(block.shape); };
  if (input.solver.smoother == SmootherKind::jacobi ||
      !std::all_of(mesh.blocks.begin(), mesh.blocks.end(), has_tensor_cells))
    return false;
  return input.solver.smoother == SmootherKind::schwarz ||
         is_distorted(mesh, diffusion_metrics(mesh, materials, material_of, 1), input.degree.value);
}

Survey survey_heat(const Case& input, const Mesh& mesh) {
  const HeatModel model = bind_heat_model(input, mesh);
  fix_nodes(model, make_space(mesh, 1));
  if (!model.is_nonlinear()) check_coefficients(model, trial_points(mesh));

  std::vector<Entity> seams;
  for (const Contact& contact : model.contacts) seams.insert(seams.end(), contact.faces.begin(), contact.faces.end());
  std::sort(seams.begin(), seams.end());
  const Census census(mesh, [&](int degree) { return make_split_space(mesh, degree, seams).space.global_count; });

  Survey survey = survey_cells(input, mesh, model.material_of, census);
  std::vector<DiffusionMaterial> conductors;
  for (const HeatMaterial& material : model.materials)
    conductors.push_back(
        {material.conductivity.size() > 1 ? material.conductivity : std::vector{Expression(1)}, Expression(0)});
  survey.schwarz = would_use_schwarz(input, mesh, conductors, model.material_of);
  survey.uses_newton = model.varies();
  survey.materials_change = model.materials_vary();
  survey.symmetric = model.has_symmetric_jacobian();
  return survey;
}

Survey survey_solid(const Case& input, const SolidModel& model) {
  const Mesh& mesh = *model.mesh;
  restrain_nodes(model, make_space(mesh, 1));
  check_coefficients(model, trial_points(mesh));
  return survey_cells(input, mesh, model.material_of, Census(mesh));
}

Survey survey_rubber(const Case& input, const Mesh& mesh) {
  const HyperelasticModel model = bind_hyperelastic_model(input, mesh);
  check_strain_energies(input, model, trial_points(mesh));
  Survey survey = survey_solid(input, model.solid);
  survey.symmetric = std::none_of(input.boundaries.begin(), input.boundaries.end(),
                                  [](const BoundaryEntry& entry) { return entry.pressure.has_value(); });
  return survey;
}

Survey survey_maxwell(const Case& input, const Mesh& mesh) {
  const MaxwellModel model = bind_maxwell_model(input, mesh);
  check_coefficients(model, trial_points(mesh));
  return survey_cells(input, mesh, model.material_of, Census(mesh));
}

Survey survey_fit(const Case& input, const Mesh& mesh) {
  MaterialMap one_material;
  for (const CellBlock& block : mesh.blocks) one_material.emplace_back(block.count);
  Survey survey = survey_cells(input, mesh, one_material, Census(mesh));
  const std::vector<DiffusionMaterial> uniform{{{Expression(1)}, Expression(0)}};
  survey.schwarz = input.fit.smoothing > 0 && would_use_schwarz(input, mesh, uniform, one_material);
  return survey;
}

Survey survey_physics(const Case& input, const Mesh& mesh) {
  if (input.analysis == Analysis::fit) return survey_fit(input, mesh);
  if (input.physics == Physics::heat) return survey_heat(input, mesh);
  if (input.physics == Physics::maxwell) return survey_maxwell(input, mesh);
  if (input.physics == Physics::hyperelasticity) return survey_rubber(input, mesh);
  return survey_solid(input, bind_solid_model(input, mesh));
}

void count_points(const PointSource& source, bool in_operator, const Mesh& mesh, Survey& survey) {
  if (source.file.empty()) return;
  const PointTable table = read_point_file(mesh.communicator, source.file, source.place,
                                           {mesh.space_dimension, 1, {}, {"conductance", "stiffness", "mass"}});
  const double count = mesh.communicator.sum(static_cast<double>(table.positions.size()));
  (in_operator || !table.columns.empty() ? survey.operator_points : survey.load_points) += count;
}

}  // namespace

Survey survey_case(const Case& input, const Communicator& communicator) {
  const double program_bytes = 1e7 * std::round(static_cast<double>(peak_resident_bytes()) / 1e7 + 1);
  MeshSource source = input.mesh;
  source.refine = 0;
  if (source.box) {
    check_box(*source.box, source.place);
    source.box = with_few_cells(*source.box);
  }
  const auto [mesh, mesh_notes] = load_case_mesh(input, source, communicator);

  const std::unique_ptr<Backend> backend = open_backend("cpu/ref", communicator);
  Summary summary;
  Job job{input, mesh, *backend, summary};
  job.check_only = true;
  run_analysis(job);

  Survey survey = survey_physics(input, mesh);
  survey.mesh_notes = mesh_notes;
  survey.program_bytes = program_bytes;
  count_points(input.fit.source, true, mesh, survey);
  for (const PointsEntry& entry : input.points)
    count_points(entry.source, entry.conductance || entry.stiffness || entry.mass, mesh, survey);
  return survey;
}

}  // namespace lobatto
