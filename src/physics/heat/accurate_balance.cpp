#include "physics/heat/accurate_balance.h"

#include <cmath>
#include <limits>

#include "model/fields/solution.h"
#include "model/scalar/tie_resistances.h"
#include "operators/links.h"
#include "operators/vector_updates.h"
#include "physics/heat/face_loads.h"
#include "physics/heat/joint_heat.h"
#include "solvers/linear_solver.h"

namespace lobatto {

AccurateBalance::AccurateBalance(const HeatCase& input, HeatSpaces& spaces, double scale)
    : model_(&spaces.model()),
      dofs_(spaces.at(input.degree.value).dofs),
      scale_(scale),
      reports_flows_(input.has_report(ReportKind::of_physics)),
      start_(std::make_shared<Array<double>>(dofs_->zeros<double>())),
      differences_(*dofs_),
      terms_(spaces, scale, VaryingHeatTerms::Choice::all_but_face_loads),
      at_points_(model_->points, spaces.backend()),
      loads_(index_faces(model_->loads, *model_->mesh)),
      load_integrals_(*model_->mesh, loads_, loads_, input.quadrature.value, loads_vary_in_space(*model_)) {
  const auto start = std::make_shared<StoredData>(spaces.backend(), start_);
  const Form whole = terms_.balance(dofs_, input.quadrature.value, start, &differences_).residual;
  Form links = whole.off_cells();
  TieResistances(spaces).add_to(links, input.quadrature.value, scale);
  at_points_.add_to(links, PointRole::ground, scale);
  Form point_loads{nullptr, dofs_, {}};
  at_points_.add_to(point_loads, PointRole::load, scale);
  add_joint_heat(point_loads, spaces, input.quadrature.value, scale);
  cells_.emplace(whole.on_cells(), Usage::once);
  links_.emplace(links, Usage::once);
  point_loads_.emplace(point_loads, Usage::once);
}

void AccurateBalance::set_current_state(const StageTime& stage_time, const Array<double>& start,
                                        const Array<double>& storage) {
  time_ = stage_time.time;
  storage_ = &storage;
  start_->copy_from(start);
  unknowns_to_values(*dofs_, *start_);
  terms_.set_stage_time(stage_time);
  at_points_.set_time(stage_time.time);
}

double AccurateBalance::evaluate(const Array<double>& rise, Array<double>& r, Array<double>& of_cells) {
  const std::vector<double> on_host = download_values(*dofs_, rise);
  differences_.take(on_host);
  cells_->apply_to_all_rows(rise, of_cells);
  if (storage_) add_multiple(of_cells, 1, *storage_);

  // A large conductance and its load nearly cancel, so they are summed before anything else is added.
  links_->apply_to_all_rows(rise, r);
  Array<double> term(dofs_->device(), dofs_->size());
  point_loads_->apply_to_all_rows({}, term);
  add_multiple(r, -1, term);
  add_multiple(r, 1, of_cells);

  Solution temperature{.space = dofs_->shared_space(), .values = on_host, .time = time_};
  temperature.add_datum(model_->datum);
  const auto integrate = [&](const LoadIntegrals::Density& density) {
    term.upload(load_integrals_.nodal_forces(temperature.nodal(), density));
    dofs_->halo().begin(term.data());
    dofs_->halo().finish(term.data());
  };
  const LoadIntegrals::Density loss = std::bind_front(find_heat_loss, std::cref(*model_));
  integrate(loss);
  pass_loads_to_masters(*dofs_, term);
  add_multiple(r, scale_, term);

  if (!reports_flows_) return 0;

  // Estimate the rounding noise. Where the ambient varies, a huge coefficient multiplies its rounding error, and gives
  // huge losses of both signs where the elements cannot resolve it. Most of that rounding error cancels in the flow
  // through a group.
  integrate([&](LoadIntegrals::Entries loads, const FaceState& face, std::span<Point> densities) {
    loss(loads, face, densities);
    for (std::size_t point = 0; point < densities.size(); ++point) {
      const EvaluationPoint here{face.positions[point], time_, face.cell.values[point]};
      densities[point][0] = std::abs(densities[point][0]);
      for (const EntityIndex::Entry& entry : loads)
        if (const FaceLoad& load = model_->loads[entry.list]; load.ambient.varies_in_space())
          densities[point][0] += 1e-3 * here.of(load.coefficient) * std::abs(here.temperature);
    }
  });
  return 10 * std::numeric_limits<double>::epsilon() * scale_ * two_norm(*dofs_, term);
}

}  // namespace lobatto
