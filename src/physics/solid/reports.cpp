#include "physics/solid/reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>

#include "base/log.h"
#include "base/text.h"
#include "base/wording.h"
#include "mesh/groups.h"
#include "model/supports/load_integrals.h"
#include "model/supports/reaction_splitter.h"
#include "model/supports/reported_groups.h"
#include "physics/solid/connections/reactions.h"
#include "physics/solid/error_measures.h"
#include "physics/solid/linearization.h"
#include "physics/solid/plastic/response.h"

namespace lobatto {
namespace {

/// Nanson's formula: cof(F) n, the deformed face's normal times the ratio of its area to the undeformed one.
/// `thickness` is the stretch along z, which the gradient leaves out.
Point deformed_normal(DisplacementGradient deformation, double thickness, const Point& normal) {
  for (int i = 0; i < 3; ++i) deformation[i][i] += 1;
  Point carried{};
  for (int i = 0; i < 3; ++i)
    carried[i] = thickness * dot(cross(deformation[(i + 1) % 3], deformation[(i + 2) % 3]), normal);
  return carried;
}

bool is_moment(const ReportEntry& entry) { return entry.keys.find("moment") != nullptr; }

Point centre_of_moment(const ReportEntry& entry, int dimension) {
  const std::vector<double> about = numbers_of(entry.keys.find("about"));
  const auto given = std::ssize(about);
  if (given == dimension || (given == 3 && about[2] == 0)) return vector_at(about, 0, dimension);
  throw input_error(entry.place,
                    fmt::format("moment {} is about a point with {}, but the mesh is {}D", in_quotes(entry.name),
                                counted(given, "coordinate"), dimension),
                    fmt::format("Write it as about: [{}].", dimension == 2 ? "x, y" : "x, y, z"));
}

EntityIndex index_surface_loads(const SolidModel& model, bool springs_only) {
  EntityIndex::Entries entries;
  for (int i = 0; i < std::ssize(model.loads); ++i)
    if (!springs_only || !model.loads[i].spring.is_zero())
      entries.add(i, model.loads[i].dimension, model.loads[i].faces);
  return EntityIndex(std::move(entries));
}

/// The forces, or their moments, that the supports and springs of each report's groups put on the body.
class SupportReports {
 public:
  SupportReports(std::span<const ReportEntry> entries, const SolidModel& model, SolidLaw law,
                 std::shared_ptr<const MaterialFormulas> formulas, int quadrature)
      : model_(&model),
        law_(std::move(law)),
        formulas_(std::move(formulas)),
        reactions_(model),
        reported_(entries, *model.mesh),
        loads_(index_surface_loads(model, /*springs_only=*/false)),
        springs_(index_surface_loads(model, /*springs_only=*/true)),
        spring_integrals_(*model.mesh, reported_.members(), springs_, quadrature),
        pivot_{.forces_move = law_.is_finite} {
    std::vector<Constraint> constraints;
    EntityIndex::Entries members;
    for (const Support& support : model.supports) {
      members.add(static_cast<int>(constraints.size()), support.groups);
      constraints.push_back({support.direction, &support.value});
      if (support.surface)
        constraints.back().direction_at = std::bind_front(&SlidingSurface::normal_at, support.surface);
    }
    EntityIndex constrained(std::move(members));
    check_supported(constrained);
    splitter_.emplace(std::move(constraints), std::move(constrained), reported_.members(), quadrature);
    // Moments are summed about one pivot. Any report's centre is near enough to the body to keep the digits of all of
    // them.
    for (const ReportEntry& entry : entries)
      if (is_moment(entry)) pivot_.at = centre_of_moment(entry, model.dimension());
  }

  std::vector<ReportValue> operator()(const Solution& solution) {
    std::vector<Resultant> totals(reported_.entries().size());
    const auto of_springs = [this](LoadIntegrals::Entries springs, const FaceState& face, std::span<Point> densities) {
      std::fill(densities.begin(), densities.end(), Point{});
      add_springs(springs, face, 1, densities);
    };
    spring_integrals_.add_to(totals, solution.nodal(), of_springs, pivot_);
    const SparseVector reactions = reactions_.of_supports(solution);
    const auto force_on = [&](std::int32_t node) { return reactions.vector_at(node, model_->dimension()); };
    splitter_->add_to(totals, {.solution = solution.nodal(),
                               .total_at = force_on,
                               .estimate = std::bind_front(&SupportReports::estimate_traction, this),
                               .formulas = formulas_.get(),
                               .value_factor = model_->level_at(solution.time).factor,
                               .pivot = pivot_});
    for (const auto& [face, moment] : reactions_.couples(solution))
      credit_reports(reported_.members().find(model_->dimension() - 1, face), {{}, moment}, totals);
    sum_over_ranks(model_->mesh->communicator, totals);

    std::vector<ReportValue> values;
    for (std::size_t i = 0; i < totals.size(); ++i) values.push_back(value_of(reported_.entries()[i], totals[i]));
    return values;
  }

 private:
  void check_supported(const EntityIndex& constrained) const {
    std::vector<int> found;
    for (const NamedGroup& named : reported_.groups()) {
      const Group& group = *named.group;
      found.push_back(std::any_of(group.members.begin(), group.members.end(), [&](const Entity& member) {
        return constrained.has(group, member) || springs_.has(group, member);
      }));
    }
    model_->mesh->communicator.reduce(std::span(found), MPI_MAX);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] != 0) continue;
      const auto [entry, group] = reported_.groups()[i];
      const std::string cause = fmt::format("no support or spring acts on {}", in_quotes(label_of(*group)));
      if (held_dimension(*group) != model_->dimension() - 1)
        throw input_error(entry->place, cause, "Name a group that has a displacement, a symmetry plane or a spring.");
      log::notice(fmt::format("{}, so it adds nothing to {}", cause, in_quotes(entry->name)));
    }
  }

  ReportValue value_of(const ReportEntry& entry, const Resultant& total) const {
    const int n = model_->dimension();
    if (!is_moment(entry))
      return {.name = entry.name, .values = {total.force.begin(), total.force.begin() + n}, .is_list = true, .at = {}};
    const Point shift = difference(pivot_.at, centre_of_moment(entry, n));
    const Point moment = plus_scaled(total.moment, 1, cross(shift, total.force));
    return {
        .name = entry.name, .values = {moment.begin() + (n == 2 ? 2 : 0), moment.end()}, .is_list = n == 3, .at = {}};
  }

  /// Adds `factor` times the force per area of the face's springs.
  void add_springs(LoadIntegrals::Entries springs, const FaceState& face, double factor,
                   std::span<Point> densities) const {
    const int n = model_->dimension();
    for (const EntityIndex::Entry& load : springs)
      for (std::size_t point = 0; point < densities.size(); ++point)
        densities[point] =
            plus_scaled(densities[point], -factor * model_->loads[load.list].spring(face.positions[point]),
                        vector_at(face.cell.values, point, n));
  }

  /// Fills in the computed traction minus the applied ones, per undeformed area. Returns the mean modulus.
  double estimate_traction(const FaceState& face, std::span<Point> densities) const {
    const CellState& cell = face.cell;
    const int material = model_->material_of[cell.block][cell.cell];
    const std::span<const EntityIndex::Entry> loads = loads_.find(model_->dimension() - 1, face.face);
    const LoadLevel level = model_->level_at(cell.time);
    double modulus = 0;
    for (std::size_t point = 0; point < densities.size(); ++point) {
      const MaterialPoint here = material_point(*model_, cell, point, face.positions[point][0]);
      const Response response = law_.respond(here);
      Point normal = face.normals[point];
      // At finite strain, `response.strain` is the Green strain.
      if (law_.is_finite)
        normal =
            deformed_normal(here.gradient, model_->plane_stress ? std::sqrt(1 + 2 * response.strain[2]) : 1, normal);
      const SymmetricTensor& s = response.stress;
      Point traction{dot({s[0], s[3], s[5]}, normal), dot({s[3], s[1], s[4]}, normal), dot({s[5], s[4], s[2]}, normal)};
      for (const EntityIndex::Entry& load : loads)
        traction = plus_scaled(traction, -level.factor,
                               applied(model_->loads[load.list], face.positions[point], level.time, normal));
      densities[point] = traction;
      modulus += model_->materials[material].young(cell.positions[point], level.time);
    }
    add_springs(springs_.find(model_->dimension() - 1, face.face), face, -1, densities);
    return modulus / static_cast<double>(densities.size());
  }

  Point applied(const SurfaceLoad& load, const Point& at, double time, const Point& normal) const {
    Point force = plus_scaled({}, -load.pressure(at, time), normal);
    for (int i = 0; i < model_->dimension(); ++i) force[i] += load.traction[i](at, time);
    return force;
  }

  const SolidModel* model_;
  SolidLaw law_;
  std::shared_ptr<const MaterialFormulas> formulas_;
  ConnectedReactions reactions_;
  ReportedGroups reported_;
  EntityIndex loads_;
  EntityIndex springs_;
  LoadIntegrals spring_integrals_;
  std::optional<ReactionSplitter> splitter_;
  Pivot pivot_;
};

}  // namespace

Observables solid_observables(const SolidCase& input, const SolidModel& model, const SolidLaw& law) {
  const auto formulas = solid_formulas(input, model);
  std::vector<Field> fields = solid_fields(model, law, formulas);
  if (input.analysis == Analysis::transient) add_motion_fields(model, fields);
  if (!law.is_finite) fields.push_back(plastic_strain_field(model));
  const auto bind_own = [&model, law, formulas, fields, degree = input.degree.value,
                         quadrature = input.quadrature.value](std::span<const ReportEntry> entries) -> Reports {
    const Kinematics kinematics = law.is_finite ? Kinematics::finite_strain : Kinematics::small_strain;
    std::vector<ReportEntry> of_supports;
    std::map<std::size_t, std::function<ReportValue(const Solution&)>> lines;  // by their place among the entries
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (entries[i].keys.find("linearize") != nullptr) {
        lines[i] = bind_linearization(entries[i], fields, *model.mesh, degree, kinematics);
      } else if (entries[i].keys.find("bolt_force") != nullptr) {
        lines[i] = bind_bolt_force(entries[i], model);
      } else {
        of_supports.push_back(entries[i]);
      }
    }
    const auto supports =
        of_supports.empty() ? nullptr : std::make_shared<SupportReports>(of_supports, model, law, formulas, quadrature);
    return [supports, lines](const Solution& solution) {
      std::vector<ReportValue> values = supports ? (*supports)(solution) : std::vector<ReportValue>();
      for (const auto& [place, line] : lines)
        values.insert(values.begin() + static_cast<std::ptrdiff_t>(place), line(solution));
      return values;
    };
  };
  return {.fields = fields,
          .materials = model.material_of,
          .components = model.dimension(),
          .energy_density = strain_energy_field(model, law),
          .bind_own_reports = bind_own,
          .formulas = formulas,
          .flux = stress_with_strain(model, find_field(fields, {"stress", {}}), law.is_finite),
          .own_adjoints = solid_adjoints(input, model, law.is_finite)};
}

}  // namespace lobatto
