#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "mesh/groups.h"
#include "problem/binding/totals.h"
#include "problem/heat/anchors.h"
#include "problem/heat/checks.h"
#include "problem/heat/conductivity.h"
#include "problem/heat/model.h"
#include "problem/sampling/mapped_points.h"
#include "problem/sampling/named_groups.h"

namespace lobatto {
namespace {

Expression spread(const Expression& power, const Mesh& mesh, std::span<const Batch> batches, int count) {
  return spread_total(power, mesh, batches, count,
                      "For heat that varies from place to place, use a material's source or a boundary's heat_flux.");
}

HeatMaterial bind_material(const Case& input, const MaterialEntry& entry, const Mesh& mesh,
                           std::span<const Batch> cells) {
  HeatMaterial material{bind_conductivity(entry, mesh), entry.source, entry.reaction};
  if (entry.reaction.is_constant()) check_not_negative(entry.reaction, mesh, {});
  if (entry.power) material.source = spread(*entry.power, mesh, cells, input.quadrature.value);
  if (input.analysis == Analysis::steady) return material;
  material.density = entry.density.value();
  material.specific_heat = entry.specific_heat.value();
  return material;
}

std::vector<Entity> faces_of(const BoundaryEntry& entry, const Mesh& mesh) {
  return members_of(named_groups(mesh, entry.groups, mesh.dimension - 1, mesh.dimension - 1));
}

void add_loads(const Case& input, const BoundaryEntry& entry, HeatModel& model) {
  if (!entry.heat_flux && !entry.power && !entry.convection && !entry.radiation) return;
  const Mesh& mesh = *model.mesh;
  FaceLoad load{faces_of(entry, mesh), entry.heat_flux.value_or(Expression()), Expression(), Expression()};
  if (entry.power)
    load.flux = spread(*entry.power, mesh, batches_of(mesh, mesh.dimension - 1, load.faces), input.quadrature.value);
  if (entry.convection) {
    load.coefficient = entry.convection->coefficient;
    load.ambient = entry.convection->ambient;
    if (load.coefficient.is_constant()) check_not_negative(load.coefficient, mesh, {});
  }
  if (entry.radiation) {
    load.radiation = {entry.radiation->emissivity, entry.radiation->ambient, input.stefan_boltzmann,
                      input.absolute_zero};
    if (load.radiation->ambient.is_constant()) check_surroundings(*load.radiation, mesh, {});
  }
  model.loads.push_back(std::move(load));
}

bool overlap(const Mesh& mesh, const std::vector<Entity>& some, const std::vector<Entity>& others) {
  std::vector<Entity> both;
  std::set_intersection(some.begin(), some.end(), others.begin(), others.end(), std::back_inserter(both));
  return mesh.communicator.any(!both.empty());
}

/// Once the loads and fixed temperatures are in.
void add_contact(const BoundaryEntry& entry, HeatModel& model) {
  const Mesh& mesh = *model.mesh;
  const int dimension = mesh.dimension - 1;
  Contact contact{faces_of(entry, mesh), *entry.resistance};
  const Place& place = contact.resistance.place();
  const std::vector<Batch> sides = batches_from_all_sides(mesh, dimension, contact.faces);
  if (mesh.communicator.any(std::any_of(sides.begin(), sides.end(), [](const Batch& one) { return one.sides != 2; })))
    throw input_error(place, "resistance is for faces between two cells, and some of these are not",
                      "On an outer face, use convection with a coefficient of 1 / resistance. Parts in contact must "
                      "share their faces: in Gmsh, join them with BooleanFragments or Coherence.");
  for (const Contact& other : model.contacts)
    if (overlap(mesh, contact.faces, other.faces))
      throw input_error(place, "some of these faces already have a resistance",
                        "Give each face one: that of layers in series is their sum.");
  bool has_more = false;
  for (const FaceLoad& load : model.loads) has_more = overlap(mesh, contact.faces, load.faces) || has_more;
  for (const FixedTemperature& fixed : model.fixed)
    has_more = overlap(mesh, contact.faces, members_with_dimension(fixed.groups, dimension)) || has_more;
  if (has_more)
    throw input_error(place, "these faces have a load or a temperature too, but a resistance gives them two sides",
                      "Keep one or the other. For heat that arises at a joint, give a source to the cells beside it.");
  model.contacts.push_back(std::move(contact));
}

/// A mean of means, each over the middles of some entities.
class MeanTemperature {
 public:
  explicit MeanTemperature(const Mesh& mesh) : mesh_(&mesh) {}

  /// Collective.
  void add(const Expression& value, std::span<const Batch> batches) {
    std::array<double, 2> sums{};
    if (value.is_constant()) {
      sums = {value({}), 1};
    } else {
      for_each_point(batches, 1, [&](const Point& at) { sums = {sums[0] + value(at), sums[1] + 1}; });
      mesh_->communicator.reduce(std::span<double>(sums), MPI_SUM);
    }
    add_mean(sums);
  }

  /// Collective.
  void add_ambients(std::span<const PointItem> conductances) {
    std::array<double, 2> sums{};
    for (const PointItem& point : conductances) sums = {sums[0] + point.numbers[1], sums[1] + 1};
    mesh_->communicator.reduce(std::span<double>(sums), MPI_SUM);
    add_mean(sums);
  }

  double value() const { return count_ > 0 ? total_ / count_ : 0; }

 private:
  void add_mean(const std::array<double, 2>& sums) {
    if (!std::isfinite(sums[0] / sums[1])) return;
    total_ += sums[0] / sums[1];
    ++count_;
  }

  const Mesh* mesh_;
  double total_ = 0;
  int count_ = 0;
};

double typical_temperature(const Case& input, const HeatModel& model) {
  const Mesh& mesh = *model.mesh;
  MeanTemperature mean(mesh);
  if (input.analysis == Analysis::transient || input.first_guess) {
    mean.add(input.analysis == Analysis::transient ? input.time.initial : *input.first_guess, cell_batches(mesh));
    return mean.value();
  }
  for (const FixedTemperature& fixed : model.fixed) mean.add(fixed.value, batches_of(mesh, fixed.groups));
  for (const FaceLoad& load : model.loads) {
    const std::vector<Batch> faces = batches_of(mesh, mesh.dimension - 1, load.faces);
    if (!load.coefficient.is_zero()) mean.add(load.ambient, faces);
    if (load.radiation) mean.add(load.radiation->ambient, faces);
  }
  mean.add_ambients(model.points.anchors());
  return mean.value();
}

void check_symmetries(const Case& input, const HeatModel& model, const MaterialCells& cells) {
  const Mesh& mesh = *model.mesh;
  for (int index = 0; index < std::ssize(input.materials); ++index) {
    const MaterialEntry& entry = input.materials[index];
    if (all_constant(entry.conductivity) || !may_be_unsymmetric(entry, mesh)) continue;
    const auto check = [&](const Point& at) { check_symmetry(entry, mesh, {at, 0, model.typical_temperature}); };
    mesh.communicator.together([&] { for_each_point(cells[index], 2, check); });
  }
}

}  // namespace

HeatModel bind_heat_model(const Case& input, const Mesh& mesh) {
  HeatModel model;
  model.mesh = &mesh;
  model.material_of = assign_materials(input, mesh);
  const MaterialCells cells = cells_by_material(mesh, model.material_of, input.materials.size());
  for (int index = 0; index < std::ssize(input.materials); ++index)
    model.materials.push_back(bind_material(input, input.materials[index], mesh, cells[index]));
  for (const BoundaryEntry& entry : input.boundaries) {
    if (entry.temperature)
      for (FixedValue& fixed : bind_fixed_value(mesh, entry.groups, *entry.temperature, input.degree.value))
        model.fixed.push_back(std::move(fixed));
    add_loads(input, entry, model);
  }
  for (const BoundaryEntry& entry : input.boundaries)
    if (entry.resistance) add_contact(entry, model);
  model.points = CasePoints(input, mesh);

  if (model.is_nonlinear()) {
    if (input.analysis == Analysis::modal)
      throw input_error(input.materials_place, "modes are those of a linear problem, and this one depends on T",
                        "Give each coefficient its value at the working temperature, and radiation as convection.");
    model.typical_temperature = typical_temperature(input, model);
  }
  check_symmetries(input, model, cells);
  if (input.analysis == Analysis::steady) check_anchored(model, input.quadrature.value, input.boundaries_place);
  return model;
}

}  // namespace lobatto
