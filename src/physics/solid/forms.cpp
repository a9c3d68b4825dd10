#include "physics/solid/forms.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "kernels/laws/solid_coefficients.h"
#include "mesh/geometry/vectors.h"
#include "model/forms/mass.h"
#include "model/sampling/face_normals.h"
#include "physics/solid/laws/strain_kinds.h"
#include "physics/solid/orthotropic_material.h"
#include "physics/solid/restraints.h"

namespace lobatto {
namespace {

using ExpressionRows = std::vector<std::vector<Expression>>;

std::vector<ElasticMaterial> elastic_materials(const SolidModel& model, std::span<const MixedMaterial> mixed) {
  std::vector<ElasticMaterial> materials;
  for (const SolidMaterial& material : model.materials) {
    const std::span<const Expression> orthotropy = stiffness_columns(material.orthotropy);
    materials.push_back({material.young,
                         material.poisson,
                         {orthotropy.begin(), orthotropy.end()},
                         mixed[materials.size()].has_pressure()});
    materials.back().is_left_out = material.plasticity.has_value();
  }
  return materials;
}

double stiffness_scale(const SolidModel& model) {
  return operator_scale(*model.mesh, model.material_of, [&](int material, const Point& middle, double /*size*/) {
    return model.materials[material].young(middle);
  });
}

bool any_nonzero(std::span<const Expression> values) {
  return std::any_of(values.begin(), values.end(), [](const Expression& value) { return !value.is_zero(); });
}

std::shared_ptr<const DeviceExpressions> on_device(Backend& backend, const ExpressionRows& rows) {
  std::size_t columns = 4;  // ForceLoad asks whether a row has a density
  for (const std::vector<Expression>& row : rows) columns = std::max(columns, row.size());
  return std::make_shared<const DeviceExpressions>(backend.device(), rows, static_cast<int>(columns));
}

/// The cells of the materials whose row is not empty.
std::vector<Patch> material_patches(const SolidModel& model, Backend& backend, const ExpressionRows& rows) {
  if (std::ranges::all_of(rows, [](const std::vector<Expression>& row) { return row.empty(); })) return {};
  const Mesh& mesh = *model.mesh;
  const auto table = on_device(backend, rows);
  std::vector<Patch> patches;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = model.material_of[block];
    CellSet cells = select_cells(mesh, block, [&](int cell) { return !rows[materials[cell]].empty(); });
    if (mesh.communicator.any(cells.size() > 0)) patches.emplace_back(backend, std::move(cells), table, &materials);
  }
  return patches;
}

/// Whether kernels::face_normal points out of the cell.
bool faces_outward(const Mesh& mesh, const Entity& face) {
  const EntityKind kind{&mesh, face.block, mesh.dimension - 1, face.index};
  const auto tangent = [&](int axis) { return entity_axis(kind.cell_block().shape, kind.entity(), axis); };
  return dot(cross(tangent(0), mesh.dimension == 3 ? tangent(1) : Point{0, 0, 1}), outward_reference_normal(kind)) > 0;
}

void add_patches(Backend& backend, const Mesh& mesh, int dimension, std::span<const Entity> faces,
                 const std::vector<Expression>& row, std::vector<Patch>& patches) {
  if (!any_nonzero(row)) return;
  for (CellSet& set : entity_sets(mesh, dimension, faces))
    patches.emplace_back(backend, std::move(set), on_device(backend, {row}));
}

/// For a load along the normal. The last column of the row changes its sign on the faces whose kernels::face_normal
/// points out of the body.
void add_inward_patches(Backend& backend, const Mesh& mesh, std::span<const Entity> faces,
                        const std::vector<Expression>& row, std::vector<Patch>& patches) {
  std::vector<Entity> outward;
  std::vector<Entity> inward;
  for (const Entity& face : faces) (faces_outward(mesh, face) ? outward : inward).push_back(face);
  std::vector<Expression> reversed = row;
  reversed.back() = row.back().times(-1);
  add_patches(backend, mesh, mesh.dimension - 1, outward, reversed, patches);
  add_patches(backend, mesh, mesh.dimension - 1, inward, row, patches);
}

/// The term of one of the load laws of kernels/laws/solid_coefficients.h.
template <class Law>
SubOperator solid_load_part(std::string_view name, const Patch& patch, const Dofs& dofs, int points, double scale) {
  const Shape shape = patch.cells()->shape;
  const Rule rule = gauss_rule(shape, points);
  SubOperator part = patch.evaluating<Law>(fmt::format("{} on {}", name, name_of(shape)), rule, scale);
  part.outputs = {active_field(dofs, *patch.cells(), rule)};
  return part;
}

}  // namespace

SolidForms::SolidForms(const SolidModel& model, Backend& backend)
    : model_(&model),
      backend_(&backend),
      scale_(stiffness_scale(model)),
      mixed_(find_mixed_materials(model)),
      elasticity_(backend, *model.mesh, elastic_materials(model, mixed_), model.material_of, model.plane_stress,
                  scale_),
      at_points_(model.points, backend) {
  add_material_patches();
  for (const SurfaceLoad& load : model.loads) add_surface_patches(load);
  for (const BearingLoad& load : model.bearings) add_bearing_patches(load);
  has_changing_loads_ = model.points.varies(PointRole::load) || has_changing_bearings();
  for (const auto* patches : {&forces_, &pressures_})
    for (const Patch& patch : *patches) has_changing_loads_ = has_changing_loads_ || patch.changes_in_time();
}

void SolidForms::set_time(double time) {
  if (std::exchange(time_, time) == time) return;
  for (const auto* patches : {&forces_, &pressures_, &heated_, &heated_orthotropic_})
    for (const Patch& patch : *patches) patch.set_time(time);
  elasticity_.set_time(time);
  at_points_.set_time(time);
  if (!has_changing_bearings()) return;
  bearings_.clear();
  for (const BearingLoad& load : model_->bearings)
    add_bearing_patches(load.at_time ? load.at_time(*model_, time) : load);
}

bool SolidForms::has_changing_bearings() const {
  return std::ranges::any_of(model_->bearings, [](const BearingLoad& load) { return load.at_time != nullptr; });
}

void SolidForms::add_material_patches() {
  ExpressionRows forces;
  ExpressionRows weights;
  ExpressionRows expansions;
  ExpressionRows orthotropic;
  for (const SolidMaterial& material : model_->materials) {
    forces.emplace_back();
    weights.push_back(model_->acceleration);
    expansions.emplace_back();
    if (!weights.back().empty()) weights.back().push_back(material.density);
    if (any_nonzero(material.body_force)) forces.back() = material.body_force;
    const std::span<const Expression> row = material.orthotropy;
    const bool expands = !row.empty() && any_nonzero(row.subspan(kernels::orthotropic_expansion, 3));
    orthotropic.push_back(expands ? material.orthotropy : std::vector<Expression>());
    const kernels::ElasticKind kind = mixed_[expansions.size() - 1].has_pressure() ? kernels::elastic_mixed
                                      : model_->plane_stress                       ? kernels::elastic_plane_stress
                                                                                   : kernels::elastic_plain;
    if (!material.expansion.is_zero() && !material.plasticity)
      expansions.back() = {material.young,     material.poisson,     Expression(kind),
                           material.expansion, material.temperature, material.reference_temperature};
  }
  forces_ = material_patches(*model_, *backend_, forces);
  if (!model_->acceleration.empty())
    for (Patch& cells : material_patches(*model_, *backend_, weights)) forces_.push_back(std::move(cells));
  heated_ = material_patches(*model_, *backend_, expansions);
  heated_orthotropic_ = material_patches(*model_, *backend_, orthotropic);
}

void SolidForms::add_surface_patches(const SurfaceLoad& load) {
  const Mesh& mesh = *model_->mesh;
  add_patches(*backend_, mesh, load.dimension, load.faces, load.traction, forces_);
  add_patches(*backend_, mesh, load.dimension, load.faces, {load.spring}, springs_);
  if (!load.pressure.is_zero()) add_inward_patches(*backend_, mesh, load.faces, {load.pressure}, pressures_);
}

void SolidForms::add_bearing_patches(const BearingLoad& load) {
  if (load.peak == Point{}) return;
  std::vector<Expression> row;
  for (const Point& vector : {load.peak, load.slant})
    for (const double component : vector) row.emplace_back(component);
  row.emplace_back(1);
  add_inward_patches(*backend_, *model_->mesh, load.faces, row, bearings_);
}

std::shared_ptr<Dofs> SolidForms::dofs_at(int degree) const {
  const auto space = solid_space(*model_, degree);
  return restrained_dofs(*model_, restrain_nodes(*model_, *space), space, *backend_);
}

int SolidForms::level_points(int degree, int max_points) const {
  // The points that suffice for a plane triangle would not feel all of its hoop strain.
  const auto is_triangles = [](const CellBlock& block) { return block.shape == Shape::triangle; };
  const bool needs_more = model_->is_axisymmetric() && std::ranges::any_of(model_->mesh->blocks, is_triangles);
  return std::min(max_points, degree + (needs_more ? 2 : 1));
}

Form SolidForms::springs(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form{dofs, dofs, {}};
  for (const Patch& faces : springs_) {
    // With the few points of a coarse level, springs on a triangle would not resist its rotation.
    const Shape shape = faces.cells()->shape;
    const int count = std::max(points, is_tensor(shape) ? 2 : 3);
    form.parts.push_back(mass_part("springs", faces, *dofs, gauss_rule(shape, count), scale_));
  }
  at_points_.add_to(form, PointRole::ground, scale_);
  return form;
}

Form SolidForms::stiffness(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form = springs(dofs, points);
  const std::vector<SubOperator> cells = elasticity_.parts(*dofs, points);
  form.parts.insert(form.parts.begin(), cells.begin(), cells.end());
  return form;
}

Form SolidForms::mass(const std::shared_ptr<Dofs>& dofs, int points, double factor,
                      std::span<const double> density_factors) const {
  ExpressionRows densities;
  for (const SolidMaterial& material : model_->materials) densities.push_back({material.density});
  for (std::size_t i = 0; i < density_factors.size(); ++i)
    densities[i] = {densities[i].front().times(density_factors[i])};
  Form form{dofs, dofs, {}};
  for (const Patch& cells : material_patches(*model_, *backend_, densities))
    form.parts.push_back(mass_part("mass", cells, *dofs, gauss_rule(cells.cells()->shape, points), factor));
  at_points_.add_to(form, PointRole::mass, factor);
  return form;
}

Form SolidForms::dead_load(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form{nullptr, dofs, {}};
  for (const Patch& patch : forces_)
    form.parts.push_back(with_dimension<0>(patch.dimension(), [&](auto dimension) {
      constexpr int dim = decltype(dimension)::value;
      if constexpr (dim < 3)
        if (dofs->components() == 2)
          return solid_load_part<kernels::ForceLoad<dim, 2>>("forces", patch, *dofs, points, scale_);
      return solid_load_part<kernels::ForceLoad<dim, 3>>("forces", patch, *dofs, points, scale_);
    }));
  for (const Patch& faces : bearings_)
    form.parts.push_back(with_dimension<2>(model_->dimension(), [&](auto dimension) {
      return solid_load_part<kernels::BearingLoad<decltype(dimension)::value - 1>>("bearing", faces, *dofs, points,
                                                                                   scale_);
    }));
  at_points_.add_to(form, PointRole::load, scale_);
  return form;
}

Form SolidForms::applied_load(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form = dead_load(dofs, points);
  for (const Patch& faces : pressures_)
    form.parts.push_back(with_dimension<2>(model_->dimension(), [&](auto dimension) {
      return solid_load_part<kernels::NormalLoad<decltype(dimension)::value - 1>>("pressure", faces, *dofs, points,
                                                                                  scale_);
    }));
  return form;
}

Form SolidForms::load(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form = applied_load(dofs, points);
  for (SubOperator& part : thermal_load(dofs, points).parts) form.parts.push_back(std::move(part));
  return form;
}

Form SolidForms::thermal_load(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form{nullptr, dofs, {}};
  with_strains_of(*model_->mesh, [&](auto dimension, auto has_hoop) {
    constexpr int dim = decltype(dimension)::value;
    using ThermalLoad = kernels::ThermalLoad<dim, decltype(has_hoop)::value>;
    using OrthotropicLoad = kernels::OrthotropicThermalLoad<dim, decltype(has_hoop)::value>;
    for (const Patch& cells : heated_)
      form.parts.push_back(solid_load_part<ThermalLoad>("thermal strain", cells, *dofs, points, scale_));
    for (const Patch& cells : heated_orthotropic_)
      form.parts.push_back(
          solid_load_part<OrthotropicLoad>("orthotropic thermal strain", cells, *dofs, points, scale_));
  });
  return form;
}

}  // namespace lobatto
