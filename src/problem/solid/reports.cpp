#include "problem/solid/reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>

#include "base/log.h"
#include "base/text.h"
#include "base/wording.h"
#include "mesh/groups.h"
#include "mesh/vectors.h"
#include "problem/results/apportion.h"
#include "problem/results/reductions.h"
#include "problem/results/solution_sampler.h"
#include "problem/sampling/named_groups.h"

namespace lobatto {
namespace {

std::vector<Entity> common_entities(std::span<const Entity> a, std::span<const Entity> b) {
  std::vector<Entity> both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

Point vector_at(std::span<const double> values, std::size_t index, int components) {
  Point vector{};
  std::copy_n(&values[index * components], components, vector.begin());
  return vector;
}

/// The deformed face's normal, as long as its area over the undeformed one's.
Point carried_normal(DisplacementGradient deformation, const Point& normal) {
  for (int i = 0; i < 3; ++i) deformation[i][i] += 1;
  Point carried{};
  for (int i = 0; i < 3; ++i) carried[i] = dot(cross(deformation[(i + 1) % 3], deformation[(i + 2) % 3]), normal);
  return carried;
}

Point centre_of_moment(const ReportEntry& entry, int dimension) {
  const auto given = std::ssize(entry.at);
  if (given == dimension || (given == 3 && entry.at[2] == 0)) return vector_at(entry.at, 0, dimension);
  throw input_error(entry.place,
                    fmt::format("moment {} is about a point with {}, but the mesh is {}D", in_quotes(entry.name),
                                counted(given, "coordinate"), dimension),
                    fmt::format("Write it as about: [{}].", dimension == 2 ? "x, y" : "x, y, z"));
}

/// The force, or its moment, that the supports and springs of some entities put on the body.
class SupportReport {
 public:
  SupportReport(const ReportEntry& entry, const SolidModel& model, SolidLaw law, const SupportState& state,
                int quadrature)
      : model_(&model),
        state_(&state),
        law_(std::move(law)),
        name_(entry.name),
        is_moment_(entry.kind == ReportKind::moment),
        quadrature_(quadrature) {
    const std::vector<const Group*> groups = boundary_groups(*model.mesh, entry.groups);
    for (const Group* group : groups) check_supported(*group, entry.place);
    asked_ = members_by_dimension(groups);
    if (is_moment_) about_ = centre_of_moment(entry, model.dimension());
  }

  ReportValue operator()(const NodalValues& solution) const {
    const std::vector<Point> places = is_moment_ ? node_coordinates(*solution.space) : std::vector<Point>();
    Point total{};
    for (int support = 0; support < std::ssize(model_->supports); ++support)
      total = plus_scaled(total, 1, of_support(support, solution, places));
    model_->mesh->communicator.reduce(std::span<double>(total), MPI_SUM);
    for (const SurfaceLoad& load : model_->loads)
      if (!load.spring.is_zero()) total = plus_scaled(total, 1, of_springs(load, solution));
    if (is_moment_ && model_->dimension() == 2) return {name_, {total[2]}, false, {}};
    return {name_, {total.begin(), total.begin() + model_->dimension()}, true, {}};
  }

 private:
  void check_supported(const Group& group, const Place& place) const {
    bool found = false;
    for (const Support& support : model_->supports)
      found = found || !common_entities(group.members, members_with_dimension(support.groups, group.dimension)).empty();
    for (const SurfaceLoad& load : model_->loads)
      if (!load.spring.is_zero() && load.dimension == group.dimension)
        found = found || !common_entities(group.members, load.faces).empty();
    if (model_->mesh->communicator.any(found)) return;
    const std::string cause = fmt::format("no support or spring acts on {}", in_quotes(label_of(group)));
    if (group.dimension != model_->dimension() - 1)
      throw input_error(place, cause, "Name a group that has a displacement, a symmetry plane or a spring.");
    log::notice(fmt::format("{}, so it adds nothing to {}", cause, in_quotes(name_)));
  }

  /// What a force adds to the report.
  Point effect(const Point& force, const Point& at, const Point& displacement) const {
    return is_moment_ ? cross(plus_scaled(difference(at, about_), law_.is_finite ? 1 : 0, displacement), force) : force;
  }

  /// This rank's term. Collective.
  Point of_support(int index, const NodalValues& solution, std::span<const Point> places) const {
    const Support& support = model_->supports[index];
    const int n = model_->dimension();
    NodalTotals known{support.groups, {}, {}};
    for (const Restraint& restraint : state_->restraints) {
      if (restraint.support != index) continue;
      known.nodes.push_back(restraint.node);
      known.totals.push_back(dot(restraint.dual, vector_at(state_->residual, restraint.node, n)));
    }
    const auto densities = [&](const Batch& faces, std::span<const Point> points) {
      return traction_along(support.direction, solution, faces, points);
    };
    const std::vector<double> parts = apportion(known, asked_, *solution.space, densities, quadrature_);
    Point total{};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Point at = is_moment_ ? places[known.nodes[i]] : Point{};
      total =
          plus_scaled(total, parts[i], effect(support.direction, at, vector_at(solution.values, known.nodes[i], n)));
    }
    return total;
  }

  /// The computed traction less the applied ones.
  FaceDensity traction_along(const Point& direction, const NodalValues& solution, const Batch& faces,
                             std::span<const Point> points) const {
    const auto sampler = std::make_shared<SolutionSampler>(solution, faces.block, points);
    return [this, direction, sampler, &faces](int cell, std::span<const Point> normals, std::span<double> densities) {
      const CellState state = sampler->values_and_gradients(cell);
      for (std::size_t point = 0; point < normals.size(); ++point) {
        const Point& at = state.positions[point];
        const DisplacementGradient gradient = displacement_gradient(state, point);
        const Point normal = law_.is_finite ? carried_normal(gradient, normals[point]) : normals[point];
        const SymmetricTensor s = law_.respond(model_->material_of[faces.block][cell], at, gradient).stress;
        Point traction{dot({s[0], s[3], s[5]}, normal), dot({s[3], s[1], s[4]}, normal),
                       dot({s[5], s[4], s[2]}, normal)};
        for (const SurfaceLoad& load : model_->loads)
          if (load.dimension == faces.dimension && is_among(load.faces, faces, cell))
            traction =
                difference(traction, applied(load, at, normal, vector_at(state.values, point, model_->dimension())));
        densities[point] = dot(traction, direction);
      }
    };
  }

  Point applied(const SurfaceLoad& load, const Point& at, const Point& normal, const Point& displacement) const {
    Point force = plus_scaled({}, -load.pressure(at), normal);
    for (int i = 0; i < model_->dimension(); ++i) force[i] += load.traction[i](at);
    return plus_scaled(plus_scaled({}, state_->load_factor, force), -load.spring(at), displacement);
  }

  /// By the operator's own rule. Collective.
  Point of_springs(const SurfaceLoad& load, const NodalValues& solution) const {
    const auto compute = [&](const CellState& state, std::span<double> result) {
      for (std::size_t point = 0; point < state.positions.size(); ++point) {
        const Point& at = state.positions[point];
        const Point u = vector_at(state.values, point, model_->dimension());
        std::copy_n(effect(plus_scaled({}, -load.spring(at), u), at, u).begin(), 3, &result[3 * point]);
      }
    };
    const auto faces = batches_of(*model_->mesh, load.dimension, common_entities(load.faces, asked_[load.dimension]));
    return vector_at(integrate({"springs", 3, 3, true, compute}, solution, faces, quadrature_), 0, 3);
  }

  const SolidModel* model_;
  const SupportState* state_;
  SolidLaw law_;
  std::string name_;
  bool is_moment_;
  int quadrature_;
  AskedEntities asked_;
  Point about_{};
};

}  // namespace

Observables solid_observables(const Case& input, const SolidModel& model, const SolidLaw& law,
                              const SupportState& state) {
  return {solid_fields(model, law), model.material_of, strain_energy_field(model, law),
          [&model, law, &state, quadrature = input.quadrature.value](const ReportEntry& entry) -> FieldReport {
            return SupportReport(entry, model, law, state, quadrature);
          },
          model.dimension()};
}

}  // namespace lobatto
