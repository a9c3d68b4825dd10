#include "physics/solid/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "mesh/groups.h"
#include "model/binding/axis_values.h"
#include "model/binding/periodic_values.h"
#include "model/interfaces/ties.h"
#include "model/sampling/checked_value.h"
#include "model/sampling/describe.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/named_groups.h"
#include "physics/solid/combinations.h"
#include "physics/solid/connections/connections.h"
#include "physics/solid/free_motions.h"
#include "physics/solid/material_temperature.h"
#include "physics/solid/mixed/materials.h"
#include "physics/solid/orthotropic_material.h"
#include "physics/solid/plastic/material.h"
#include "physics/solid/smoothing_steps.h"
#include "physics/solid/symmetry_planes.h"
#include "physics/solid/total_loads.h"

namespace lobatto {
namespace {

void check_solid_mesh(const SolidCase& input, const Mesh& mesh) {
  if (mesh.dimension == 1 || mesh.dimension < mesh.space_dimension)
    throw input_error(
        input.physics_place,
        fmt::format("a solid needs cells that fill their space, but the mesh has {} in {}D space",
                    kind_of_group(mesh.dimension), mesh.space_dimension),
        "Use a mesh of volumes, or of surfaces in the plane z = 0. There are no beams, trusses or shells.");
  if (mesh.dimension == 2 && !input.plane)
    throw input_error(input.physics_place, "a 2D solid needs plane: stress or plane: strain",
                      "Use stress for a thin plate, strain for a long body whose ends are held, or axisymmetric for a "
                      "body of revolution.");
  if (mesh.dimension == 3 && input.plane)
    throw input_error(input.plane->place, "plane is for 2D meshes, but this one is 3D", "Remove it.");
}

Error out_of_range(const Expression& value, const Mesh& mesh, const Point& at, std::string_view remedy) {
  return input_error(value.place(),
                     fmt::format("{} is {:.9g}{}", value.key(), value(at),
                                 value.is_constant() ? "" : " at " + describe_point(mesh, at)),
                     remedy);
}

/// A null `at` checks the constants alone.
void check_solid_material(const SolidMaterial& material, const SolidModel& model, const Point* at) {
  const auto check = [&](const Expression& value, bool (*is_valid)(double), std::string_view remedy) {
    if (value.key().empty() || !(at || value.is_constant())) return;  // absent, or it varies and there is no point
    const Point place = at ? *at : Point{};
    if (!is_valid(finite_value(value, *model.mesh, place))) throw out_of_range(value, *model.mesh, place, remedy);
  };
  check(
      material.young, [](double young) { return young > 0; }, "Make it positive everywhere in its material.");
  check(
      material.poisson, [](double poisson) { return poisson > -1 && poisson <= 0.5; },
      "Make it more than -1 and at most 0.5, which is incompressible.");
  check(
      material.density, [](double density) { return density >= 0; }, "Make it positive.");
  if (const std::optional<PlasticityEntry>& plasticity = material.plasticity) {
    check(
        plasticity->yield, [](double yield) { return yield > 0; }, "Make it positive everywhere in its material.");
    if (!model.plane_stress)
      check(
          material.poisson, [](double poisson) { return poisson < 0.5; },
          "With `yield`, make it less than 0.5; 0.499 serves.");
    for (const Expression* slope : {&plasticity->hardening, &plasticity->kinematic_hardening})
      check(
          *slope, [](double value) { return value >= 0; }, "Make it 0 or more: a material may not soften.");
  }
  check_orthotropy(material.orthotropy, *model.mesh, at);
  if (!at) return;
  for (const Expression* value : {&material.expansion, &material.temperature, &material.reference_temperature})
    finite_value(*value, *model.mesh, *at);
  for (const Expression& value : material.body_force) finite_value(value, *model.mesh, *at);
}

void check_spring(const Expression& spring, const Mesh& mesh, const Point& at) {
  if (finite_value(spring, mesh, at) < 0)
    throw out_of_range(spring, mesh, at, "Make it 0 or more: a negative one would push the body ever further.");
}

void add_planes(std::vector<SymmetryPlane> planes, const Expression& value, int index, SolidModel& model) {
  for (SymmetryPlane& plane : planes) {
    model.planes.push_back(std::make_shared<const Group>(std::move(plane.faces)));
    model.supports.push_back({{{model.planes.back().get()}, value}, plane.normal, index});
  }
}

void add_sliding(const SolidBoundaryEntry& entry, const Expression& value, int index, SolidModel& model) {
  const Mesh& mesh = *model.mesh;
  const std::vector<Entity> faces = outer_faces(entry, value, mesh);
  bool has_blunt_edges = false;
  if (auto planes = planes_if_flat(entry, mesh)) {
    for (const SymmetryPlane& a : *planes)
      for (const SymmetryPlane& b : *planes) has_blunt_edges = has_blunt_edges || is_blunt_edge(a.normal, b.normal);
    add_planes(std::move(*planes), value, index, model);
  } else {
    const auto surface = std::make_shared<const SlidingSurface>(mesh, faces, model.connections->periods());
    has_blunt_edges = surface->has_blunt_edges();
    const int dimension = mesh.dimension - 1;
    model.supports.push_back({{named_groups(mesh, entry.groups, dimension, dimension), value}, {}, index, surface});
  }
  if (has_blunt_edges)
    log::notice(
        "some sliding faces are 40 to 60 degrees apart, so they count as meeting at an edge, across which nothing "
        "slides. If they stand for a round surface, mesh it more finely or with curved cells");
}

void add_supports(const SolidBoundaryEntry& entry, int index, int degree, SolidModel& model) {
  const Mesh& mesh = *model.mesh;
  if (entry.symmetry) add_planes(symmetry_planes(entry, mesh), Expression(), index, model);
  if (!entry.displacement) return;
  const FixedDisplacement& given = *entry.displacement;
  if (given.normal) add_sliding(entry, *given.normal, index, model);
  if (given.listed > 0) require_length(given.place, "displacement", given.listed, mesh);
  if (mesh.dimension == 2 && given.components[2] && !given.for_all)
    throw input_error(given.place, "displacement has a z component, but the mesh is 2D", "Give only x and y.");
  for (int axis = 0; axis < mesh.dimension; ++axis) {
    Point direction{};
    direction[axis] = 1;
    if (const auto& value = given.components[axis])
      for (const FixedValue& fixed : bind_fixed_value(mesh, entry.groups, *value, degree)) {
        if (axis == 1) refuse_values_on_axis({&fixed, 1}, mesh);
        model.supports.push_back({fixed, direction, index});
      }
  }
}

void require_periodic_supports(const SolidModel& model) {
  for (int axis = 0; axis < model.dimension(); ++axis) {
    std::vector<FixedValue> along;
    for (const Support& support : model.supports)
      if (std::abs(support.direction[axis]) > 1 - 1e-8) along.push_back({support.groups, support.value});
    require_periodic_values(along, *model.mesh);
  }
}

void add_surface_load(const SolidBoundaryEntry& entry, SolidModel& model) {
  const Mesh& mesh = *model.mesh;
  const int dimension = mesh.dimension - 1;
  std::vector<Entity> faces = entry.pressure ? outer_faces(entry, *entry.pressure, mesh)
                                             : members_of(named_groups(mesh, entry.groups, dimension, dimension));
  if (entry.spring && entry.spring->is_constant()) check_spring(*entry.spring, mesh, {});
  model.loads.push_back({dimension, std::move(faces), whole_vector(entry.traction, mesh),
                         entry.pressure.value_or(Expression()), entry.spring.value_or(Expression())});
}

void add_loads(const SolidBoundaryEntry& entry, int count, SolidModel& model) {
  if (!entry.force.empty()) model.loads.push_back(spread_force(entry, *model.mesh, count));
  if (!entry.moment.empty()) model.loads.push_back(spread_moment(entry, *model.mesh, count));
  if (!entry.bearing.empty()) {
    BearingLoad& load = model.bearings.emplace_back(spread_bearing(entry, model, count, 0));
    if (!all_constant(entry.bearing))
      load.at_time = [entry, count](const SolidModel& own, double time) {
        return spread_bearing(entry, own, count, time);
      };
  }
  if (!entry.traction.empty() || entry.pressure || entry.spring) add_surface_load(entry, model);
}

/// A side that is held or rigid leads, where there is a choice.
std::shared_ptr<const Ties> bind_solid_ties(const SolidCase& input, const SolidModel& model) {
  const Mesh& mesh = *model.mesh;
  const auto groups_of = [&](const RigidFace& face) {
    return named_groups(mesh, input.boundaries[face.entry].groups, mesh.dimension - 1, mesh.dimension - 1);
  };
  std::vector<const Group*> held;
  for (const Support& support : model.supports) held.insert(held.end(), support.groups.begin(), support.groups.end());
  for (const RigidFace& face : model.connections->rigid_faces)
    std::ranges::copy(groups_of(face), std::back_inserter(held));
  std::shared_ptr<const Ties> ties = bind_ties(input, mesh, held);
  for (const RigidFace& face : model.connections->rigid_faces)
    if (ties && ties->has_slave_among(members_of(groups_of(face))))
      throw input_error(face.place, "a `rigid` face does not work with a tie to one that is rigid or held",
                        "Name both sides in this entry, in place of the tie.");
  return ties;
}

}  // namespace

SolidModel bind_solid_model(const SolidCase& input, const Mesh& mesh) {
  check_solid_mesh(input, mesh);
  SolidModel model;
  model.mesh = &mesh;
  model.has_load_factor = input.has_steps && !input.study.has_time;
  model.plane_stress = input.plane && input.plane->value == Plane::stress;
  if (mesh.is_axisymmetric) model.axis_radius = 1e-10 * bounding_box(mesh).upper[0];
  model.material_of = assign_materials(input, mesh);
  for (const SolidMaterialEntry& entry : input.materials) {
    model.materials.push_back({entry.young, entry.poisson, entry.density.value_or(Expression()),
                               whole_vector(entry.body_force, mesh), entry.expansion, entry.temperature,
                               entry.reference_temperature, orthotropic_row(entry, mesh, model.plane_stress)});
    model.materials.back().compressibility = compressibility_of(input, entry);
    model.materials.back().compressibility_varies =
        !all_constant(std::array{entry.poisson, entry.c10, entry.c01, entry.bulk});
    model.materials.back().plasticity = entry.plasticity;
    check_solid_material(model.materials.back(), model, nullptr);
  }
  refuse_locking_cells(model, input.degree);
  refuse_unbuilt_plasticity(input, model);
  model.smoothing_step_factor = smoothing_step_factor(input, mesh, model.material_of);
  for (const Value& material : entries_of(input.document, "materials")) note_idle_temperature(material);
  model.connections = std::make_shared<const Connections>(bind_connections(input, mesh));
  if (model.connections->cycle) refuse_with_cyclic_symmetry(input);
  for (int index = 0; index < std::ssize(input.boundaries); ++index)
    add_supports(input.boundaries[index], index, input.degree.value, model);
  if (!model.connections->cycle) require_periodic_supports(model);
  model.ties = bind_solid_ties(input, model);
  for (const SolidBoundaryEntry& entry : input.boundaries) add_loads(entry, input.quadrature.value, model);
  model.spin = spin_of(input, mesh);
  const std::optional<AffineVector> acceleration = acceleration_of(input, model.spin, mesh);
  model.acceleration = changing_acceleration(input, model.spin, mesh);
  const bool is_steady = model.acceleration.empty();
  if (acceleration && is_steady)
    model.acceleration = acceleration->expressions(mesh.dimension, input.physics_place, "gravity or spin");
  model.points = CasePoints(input, input.points, solid_point_keys(), mesh,
                            acceleration ? CasePoints::Acceleration(*acceleration) : nullptr);
  if (!is_steady && model.points.has(PointRole::mass))
    throw input_error(input.points.front().source.place,
                      "a mass at a point does not work with a gravity or a spin that changes in time",
                      "Mesh the mass as a small, dense part.");
  for (const PointItem& spring : model.points.anchors())
    model.ground_springs.push_back({{spring.place.block, spring.place.cell}, spring.at});
  if (model.connections->has_preload() && !has_sliding_contact(input)) require_clamped(model);
  return model;
}

SolidModel at_instant(SolidModel model, double time) {
  const auto fix = [&](Expression& value) { value = value.with(kernels::variable_time, Expression(time)); };
  for (SolidMaterial& material : model.materials) {
    for (Expression* value : {&material.young, &material.poisson, &material.expansion, &material.temperature,
                              &material.reference_temperature})
      fix(*value);
    std::ranges::for_each(material.body_force, fix);
    std::ranges::for_each(material.orthotropy, fix);
  }
  for (SurfaceLoad& load : model.loads) {
    std::ranges::for_each(load.traction, fix);
    fix(load.pressure);
  }
  return model;
}

void check_coefficients(const SolidModel& model, int count) {
  const Mesh& mesh = *model.mesh;
  const MaterialCells cells = cells_by_material(mesh, model.material_of, model.materials.size());
  for (int index = 0; index < std::ssize(model.materials); ++index) {
    const auto check = [&](const Point& at) { check_solid_material(model.materials[index], model, &at); };
    mesh.communicator.together([&] { for_each_point(cells[index], count, check); });
  }
  for (const SurfaceLoad& load : model.loads) {
    const auto check = [&](const Point& at) {
      for (const Expression& component : load.traction) finite_value(component, mesh, at);
      finite_value(load.pressure, mesh, at);
      check_spring(load.spring, mesh, at);
    };
    mesh.communicator.together([&] { for_each_point(batches_of(mesh, load.dimension, load.faces), count, check); });
  }
}

}  // namespace lobatto
