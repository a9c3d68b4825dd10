#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/fields/field.h"
#include "physics/solid/model.h"

namespace lobatto {

/// xx, yy, zz, xy, yz, xz: the order of VTK.
using SymmetricTensor = std::array<double, 6>;

/// [i][j] is the derivative of u_i along x_j. In 2D the third row and column are 0, but for the hoop strain of an
/// axisymmetric body at [2][2].
using DisplacementGradient = std::array<Point, 3>;

/// `radius` is the point's own x, since the state's position may have been moved.
DisplacementGradient displacement_gradient(const SolidModel& model, const CellState& state, std::size_t point,
                                           double radius);

struct Response {
  SymmetricTensor stress{};  ///< the Cauchy stress
  SymmetricTensor strain{};
  double energy = 0;  ///< per undeformed volume
};

enum class Quantity { stress, strain, energy };

/// One point of a solution, as a material sees it.
struct MaterialPoint {
  int material = 0;
  Point at{};
  DisplacementGradient gradient{};
  LoadLevel level;
  std::span<const double> internal;  ///< see CellState::internal

  /// The pressure unknown, positive in tension, if the material has one.
  std::optional<double> pressure() const {
    return internal.size() == 1 && !std::isnan(internal[0]) ? std::optional(internal[0]) : std::nullopt;
  }
};

/// `radius` is as for displacement_gradient.
MaterialPoint material_point(const SolidModel& model, const CellState& state, std::size_t point, double radius);

/// A material law on the host, as fields and reports see it.
struct SolidLaw {
  std::function<Response(const MaterialPoint& point)> respond;
  /// Optional: a faster way to one quantity of the responses at all of a sampler's points, if the solution has no
  /// pressure unknown.
  std::function<void(Quantity quantity, SolutionSampler& solution, std::span<Lanes> result)> respond_in_lanes = nullptr;
  bool is_finite = false;  ///< finite strain: forces act at the deformed positions, and pressures follow the faces
  bool is_capped = false;  ///< the stress stays within a yield surface; see Field::is_capped
};

/// Linear elasticity with thermal strain. The model must outlive the result.
SolidLaw hookes_law(const SolidModel& model);

/// The formulas of the materials' moduli and thermal strains, whatever their law. The model must outlive the result.
std::shared_ptr<const MaterialFormulas> solid_formulas(const SolidCase& input, const SolidModel& model);

/// The fields displacement, stress and strain with their components, displacement_magnitude, von_mises, tresca, and
/// principal_1 to principal_3. The model must outlive them.
std::vector<Field> solid_fields(const SolidModel& model, const SolidLaw& law,
                                const std::shared_ptr<const MaterialFormulas>& formulas);

/// Appends the fields of a transient: velocity and acceleration with their components, and kinetic_energy.
void add_motion_fields(const SolidModel& model, std::vector<Field>& fields);

Field strain_energy_field(const SolidModel& model, const SolidLaw& law);

}  // namespace lobatto
