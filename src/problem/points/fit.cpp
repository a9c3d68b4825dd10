#include "problem/points/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/log.h"
#include "base/stopwatch.h"
#include "mesh/geometry/geometry.h"
#include "operators/assembly.h"
#include "operators/vector_updates.h"
#include "problem/binding/loose_parts.h"
#include "problem/binding/materials.h"
#include "problem/forms/cell_metrics.h"
#include "problem/points/point_laws.h"
#include "problem/results/recorder.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"
#include "problem/sampling/describe.h"
#include "problem/sampling/place_points.h"
#include "solvers/linear_solver.h"

namespace lobatto {
namespace {

/// The file's values that lie in this rank's cells.
struct Measurements {
  Measurements(const FitSettings& fit, const Mesh& mesh) {
    const PointTable table = read_point_file(mesh.communicator, fit.source.file, fit.source.place,
                                             {mesh.space_dimension, fit.source.scale, {fit.column.value}});
    placed.emplace(place_points(PointLocator(mesh), table, {"the point", fit.source.skips_outside}));
    values = placed->to_holders(table.columns.at(fit.column.value));
    count = mesh.communicator.sum(Index{std::ssize(values)});
    if (count == 0)
      throw input_error(fit.source.place, "none of the file's points is in the mesh",
                        fmt::format("The mesh has {}. Check the file's units, and fit.scale.", describe_cells(mesh)));
    mean = mesh.communicator.sum(std::accumulate(values.begin(), values.end(), 0.0)) / static_cast<double>(count);
    for (double& value : values) value -= mean;
  }

  std::optional<PlacedPoints> placed;
  std::vector<double> values;  ///< less their mean, so that the tolerance applies to what varies
  Index count = 0;             ///< over all ranks
  double mean = 0;
};

void require_points_in_every_part(const Measurements& data, const Mesh& mesh, const Place& place) {
  const Parts parts = connected_parts(mesh);
  std::vector<std::int32_t> measured(parts.count);
  for (const PlacedPoints::Held& point : data.placed->held()) measured[parts.part[point.block][point.cell]] = 1;
  mesh.communicator.reduce(std::span(measured), MPI_MAX);
  if (std::count(measured.begin(), measured.end(), 0) == 0) return;
  const int part = first_loose_part(mesh, parts, measured);
  throw input_error(
      place,
      fmt::format("no point lies in one of the mesh's {} separate parts; it has {}", parts.count,
                  describe_cells(mesh, [&](int block, int cell) { return parts.part[block][cell] == part; })),
      "Give each part a value, or leave that part out of the mesh.");
}

/// The normal equations, times a scale that brings their entries near 1.
class FitForms {
 public:
  FitForms(const Measurements& data, double smoothing, const Mesh& mesh, const MaterialMap& one_material,
           Backend& backend)
      : data_(&data) {
    const double volume = measure(mesh);
    scale_ = operator_scale(mesh, one_material,
                            [&](int, const Point&, double size) { return (smoothing + size * size) / volume; });
    for (int block = 0; block < std::ssize(mesh.blocks); ++block)
      if (auto set = make_point_set(backend, mesh, block, data.placed->held_in(block))) sets_.push_back(std::move(set));
    if (smoothing == 0) return;
    const std::vector<DiffusionMaterial> smoother{{{Expression(smoothing / volume)}, Expression(0)}};
    smoothing_.emplace("smoothing", backend, mesh, smoother, one_material, scale_);
    metrics_ = diffusion_metrics(mesh, smoother, one_material, scale_);
  }

  double scale() const { return scale_; }

  Form matrix(const std::shared_ptr<Dofs>& dofs, int points) const {
    Form form{dofs, dofs, smoothing_ ? smoothing_->parts(*dofs, {points}) : std::vector<SubOperator>{}, metrics_};
    for (const auto& set : sets_)
      form.parts.push_back(mass_at_points("the misfit", set, *dofs, set->data(std::vector(set->size(), weight()))));
    return form;
  }

  Form load(const std::shared_ptr<Dofs>& dofs) const {
    Form form{nullptr, dofs, {}};
    auto value = data_->values.begin();
    for (const auto& set : sets_) {
      std::vector<double> loads(set->size());
      for (double& load : loads) load = weight() * *value++;
      form.parts.push_back(load_at_points("the values", set, *dofs, set->data(loads)));
    }
    return form;
  }

  /// From the field at each point: the normal equations would lose half the digits.
  double rms_misfit(const std::shared_ptr<Dofs>& dofs, const Array<double>& field) const {
    const std::vector<double> fitted = values_at_points(sets_, dofs, field);
    const double largest = dofs->communicator().max(std::transform_reduce(
        data_->values.begin(), data_->values.end(), 0.0, [](double a, double b) { return std::max(a, b); },
        [](double value) { return std::abs(value); }));
    double squares = 0;
    for (std::size_t i = 0; i < fitted.size() && largest > 0; ++i)
      squares += std::pow((fitted[i] - data_->values[i]) / largest, 2);
    return largest * std::sqrt(dofs->communicator().sum(squares) / static_cast<double>(data_->count));
  }

 private:
  double weight() const { return scale_ / static_cast<double>(data_->count); }

  const Measurements* data_;
  double scale_;
  std::vector<std::shared_ptr<const PointSet>> sets_;
  std::optional<Diffusion> smoothing_;
  CellMetrics metrics_;
};

/// Whether no field but 0 vanishes at all the points. A random field is fitted to its own values there, and what is
/// left of it again, until that is gone or shrinks no more.
bool points_determine_field(const Form& form, SolverSettings settings) {
  settings.krylov = KrylovMethod::cg;
  settings.preconditioner = PreconditionerKind::jacobi;  // the others may break down on a singular matrix
  settings.rtol = 1e-5;
  settings.max_iterations = 2000;
  LinearSolver solver(form, nullptr, settings);
  try {
    solver.prepare();
  } catch (const BadDiagonal&) {
    return false;
  }
  Dofs& dofs = *form.test;
  Array<double> left = dofs.noise<double>();
  Array<double> b = dofs.zeros<double>();
  Array<double> found = dofs.zeros<double>();
  constexpr double gone = 1e-4;  // the noise has a share of about 1 in any one field
  for (double norm = std::sqrt(dofs.dot(left, left)); norm > gone;) {
    solver.matrix().apply(left, b);
    solver.solve(b, found);
    add_multiple(left, -1, found);
    const double before = std::exchange(norm, std::sqrt(dofs.dot(left, left)));
    if (!(norm < 0.9 * before)) return false;
  }
  return true;
}

Error undetermined_fit(const Job& job, Index points) {
  return input_error(
      job.input.fit.source.place,
      fmt::format("the {} points do not determine the field's {} unknowns{}", points, job.summary.dofs,
                  points < job.summary.dofs ? "" : ": some cells hold too few, or hold them in a line or a plane"),
      "Give fit.smoothing a small positive value, or use a lower degree or a coarser mesh.");
}

}  // namespace

void run_fit(Job& job) {
  Stopwatch phase;
  const Case& input = job.input;
  const Mesh& mesh = job.mesh;
  Backend& backend = job.backend;
  Summary& summary = job.summary;
  const double compiled_before = backend.compile_seconds();
  MaterialMap one_material;
  for (const CellBlock& block : mesh.blocks) one_material.emplace_back(block.count);
  const Measurements data(input.fit, mesh);
  require_points_in_every_part(data, mesh, input.fit.source.place);
  Recorder recorder(job, {{{"value", 1, 1, false, {}}}, one_material});
  if (job.check_only) return;

  const auto dofs_of = [&](int degree) {
    return std::make_shared<Dofs>(backend, std::make_shared<const Space>(make_space(mesh, degree)), 1);
  };
  const auto dofs = dofs_of(input.degree.value);
  summary.dofs = dofs->global_size();
  log_unknowns(summary);
  const FitForms forms(data, input.fit.smoothing, mesh, one_material, backend);
  const Form form = forms.matrix(dofs, input.quadrature.value);
  const auto at_level = [&](int degree) {
    return forms.matrix(degree == input.degree.value ? dofs : dofs_of(degree),
                        std::min(input.quadrature.value, degree + 1));
  };
  if (input.fit.smoothing == 0 && (data.count < summary.dofs || !points_determine_field(form, input.solver)))
    throw undetermined_fit(job, data.count);
  LinearSolver solver(form, at_level, input.solver);
  Array<double> b(backend.device(), dofs->size());
  Operator<double>(forms.load(dofs), Usage::once).apply({}, b);
  try {
    if (!std::isfinite(one_norm(*dofs, b))) throw BadDiagonal();
    solver.prepare();
  } catch (const BadDiagonal&) {
    throw input_error(input.fit.source.place, "the fit has numbers too large or too small for double precision",
                      "Use units that keep the values and the smoothing moderate.");
  }
  summary.seconds.setup += phase.lap() - (backend.compile_seconds() - compiled_before);

  Array<double> x(backend.device(), dofs->size());
  record_solve(summary, solver.solve(b, x));
  summary.seconds.solve = phase.lap();
  if (input.output.matrix) recorder.record_matrix(Assembler(form).assemble(1 / forms.scale()));
  if (!summary.converged) return;
  summary.fit = {data.count, forms.rms_misfit(dofs, x)};
  log::info(fmt::format("fit of {} points, with an rms misfit of {:.6g}", data.count, summary.fit->rms));
  std::vector<double> field = x.download();
  for (double& value : field) value += data.mean;
  recorder.record({&dofs->space(), field});
}

}  // namespace lobatto
