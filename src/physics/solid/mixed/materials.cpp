#include "physics/solid/mixed/materials.h"

#include <algorithm>
#include <cmath>

#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

double compressibility_at(double poisson) { return 1.5 * (1 - 2 * poisson) / (1 + poisson); }

/// Collective.
MixedMaterial survey_material(const SolidMaterial& material, std::span<const Batch> cells, const Mesh& mesh) {
  double least = 1, most = 0, log_young = 0, count = 0;
  for_each_point(cells, 1, [&](const Point& at) {
    const double compressibility = material.compressibility(at);
    least = std::min(least, compressibility);
    most = std::max(most, compressibility);
  });
  if (!is_nearly_incompressible(mesh.communicator.min(least))) return {};

  double log_size = 0;
  for (const Batch& batch : cells) {
    const Point centre = reference_centre(batch.cell_block().shape);
    MappedPoints map(batch, {&centre, 1});
    for (const int cell : batch.cells) {
      log_young += std::log2(material.young(map.positions(cell)[0]));
      log_size += std::log2(map.jacobians(cell)[0].density()) / mesh.dimension;
      ++count;
    }
  }
  const double exponent = mesh.communicator.sum(log_young - log_size) / mesh.communicator.sum(count);
  // A modulus that is out of its range is reported later.
  return {std::isfinite(exponent) ? std::exp2(std::round(exponent + 1.6)) : 1, mesh.communicator.max(most) <= 0};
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

}  // namespace lobatto
