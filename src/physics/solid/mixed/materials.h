// Which materials are so nearly incompressible that they get a pressure unknown.
#pragma once

#include <functional>
#include <vector>

#include "model/forms/patch.h"
#include "model/needs.h"
#include "physics/solid/model.h"

namespace lobatto {

/// The shear modulus over the bulk modulus, at a point. Null for a material that never has a pressure unknown: an
/// orthotropic one, one that yields, or any in plane stress, where the thickness gives way.
std::function<double(const Point&)> compressibility_of(const SolidCase& input, const SolidMaterialEntry& entry);

/// Whether that is less than at Poisson's ratio 0.45. Beyond that, displacements alone give poor stresses.
bool is_nearly_incompressible(double compressibility);

struct MixedMaterial {
  /// The pressure at which its unknown is 1, or 0 if it has none. It is a power of two that gives the pressure's
  /// equations about the size of the displacement's.
  double pressure_unit = 0;
  bool is_incompressible = false;                     ///< entirely, and everywhere
  double cell_size = 1, density = 1, compliance = 0;  ///< typical values; the last is 1 over the bulk modulus

  bool has_pressure() const { return pressure_unit > 0; }
};

/// [material]. A material has a pressure if it is nearly incompressible at the centre of any of its cells. Collective.
std::vector<MixedMaterial> find_mixed_materials(const SolidModel& model);

/// The cells that have a pressure, block by block. `table` has a row for each material. Collective.
std::vector<Patch> mixed_patches(const SolidModel& model, std::span<const MixedMaterial> materials, Backend& backend,
                                 const std::shared_ptr<const DeviceExpressions>& table);

/// Adds what any pressures need, as if all cells had them. Collective.
void add_needs_of_pressures(const SolidCase& input, const SolidModel& model, MemoryNeeds& memory);

}  // namespace lobatto
