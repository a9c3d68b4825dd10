#include "physics/solid/mixed/materials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

double compressibility_at(double poisson) { return 1.5 * (1 - 2 * poisson) / (1 + poisson); }

/// Collective.
MixedMaterial survey_material(const SolidMaterial& material, std::span<const Batch> cells, const Mesh& mesh) {
  double least = 1, most = 0;
  for_each_point(cells, 1, [&](const Point& at) {
    const double compressibility = material.compressibility(at);
    least = std::min(least, compressibility);
    most = std::max(most, compressibility);
  });
  if (!is_nearly_incompressible(mesh.communicator.min(least))) return {};

  enum Sum { of_cells, of_log_young, of_log_size, of_density, of_compliance };
  std::array<double, 5> sums{};
  for (const Batch& batch : cells) {
    const Point centre = reference_centre(batch.cell_block().shape);
    MappedPoints map(batch, {&centre, 1});
    for (const int cell : batch.cells) {
      const Point at = map.positions(cell)[0];
      const double young = material.young(at);
      sums[of_cells] += 1;
      sums[of_log_young] += std::log2(young);
      sums[of_log_size] += std::log2(map.jacobians(cell)[0].density()) / mesh.dimension;
      sums[of_density] += material.density(at);
      sums[of_compliance] += 3 * material.compressibility(at) / young;
    }
  }
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  const auto mean = [&](Sum sum) { return sums[sum] / sums[of_cells]; };
  const double exponent = mean(of_log_young) - mean(of_log_size);
  // A modulus that is out of its range is reported later.
  return {.pressure_unit = std::isfinite(exponent) ? std::exp2(std::round(exponent + 1.6)) : 1,
          .is_incompressible = mesh.communicator.max(most) <= 0,
          .cell_size = std::exp2(mean(of_log_size)),
          .density = mean(of_density),
          .compliance = mean(of_compliance)};
}

}  // namespace

std::function<double(const Point&)> compressibility_of(const SolidCase& input, const SolidMaterialEntry& entry) {
  if (entry.orthotropy || entry.plasticity || (input.plane && input.plane->value == Plane::stress)) return nullptr;
  if (!entry.has_bulk_modulus())
    return [poisson = entry.poisson](const Point& at) { return compressibility_at(poisson(at)); };
  return [half = entry.c10.plus(entry.c01), bulk = entry.bulk](const Point& at) {
    return bulk.is_zero() ? 0 : 2 * half(at) / bulk(at);
  };
}

bool is_nearly_incompressible(double compressibility) { return compressibility < compressibility_at(0.45 + 1e-9); }

std::vector<MixedMaterial> find_mixed_materials(const SolidModel& model) {
  std::vector<MixedMaterial> found(model.materials.size());
  MaterialCells cells;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const SolidMaterial& material = model.materials[i];
    if (!material.compressibility) continue;
    if (!material.compressibility_varies && !is_nearly_incompressible(material.compressibility({}))) continue;
    if (cells.empty()) cells = cells_by_material(*model.mesh, model.material_of, found.size());
    found[i] = survey_material(material, cells[i], *model.mesh);
  }
  return found;
}

std::vector<Patch> mixed_patches(const SolidModel& model, std::span<const MixedMaterial> materials, Backend& backend,
                                 const std::shared_ptr<const DeviceExpressions>& table) {
  const Mesh& mesh = *model.mesh;
  std::vector<Patch> patches;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& material_of = model.material_of[block];
    CellSet cells = select_cells(mesh, block, [&](int cell) { return materials[material_of[cell]].has_pressure(); });
    if (mesh.communicator.any(cells.size() > 0)) patches.emplace_back(backend, std::move(cells), table, &material_of);
  }
  return patches;
}

void add_needs_of_pressures(const SolidCase& input, const SolidModel& model, MemoryNeeds& memory) {
  if (std::ranges::none_of(find_mixed_materials(model), &MixedMaterial::has_pressure)) return;
  const int degree = input.degree.value, dimension = model.dimension();
  const double extra_nodes = std::pow(std::max(1.0, degree - 1.0) / degree, dimension);
  // GMRES keeps two vectors for each iteration. A linear solve takes about 30, and Newton's steps or modes' half that.
  const double of_solver = input.has_steps || input.analysis == Analysis::modal ? 36 : 66;
  memory.checking_vectors = (1 + extra_nodes) * (memory.checking_vectors + of_solver);
  memory.extra_vectors += extra_nodes * (memory.extra_vectors + 3);
  memory.extra_numbers += dimension * (dimension + (model.is_axisymmetric() ? 1 : 0)) + 3;
  memory.has_own_finest_level = true;
}

}  // namespace lobatto
