#pragma once

#include <array>
#include <memory>
#include <vector>

#include "physics/solid/mixed/unknowns.h"

namespace lobatto {

/// The blocks that the pressure adds to a stiffness or a Jacobian; see kernels/laws/mixed_pressure.h. All methods are
/// collective.
class PressureBlocks {
 public:
  /// The unknowns must outlive this object.
  explicit PressureBlocks(const MixedUnknowns& unknowns) : unknowns_(&unknowns) {}

  /// Adds cells of one block, with the laws' data at the points of the rule.
  void add(std::shared_ptr<const CellSet> cells, Rule rule, std::shared_ptr<StoredData> data);

  const MixedUnknowns& unknowns() const { return *unknowns_; }

  /// Bᵀ, B and -C.
  std::vector<SubOperator> parts() const;
  /// The share of -C that stabilises a pressure of the displacement's own degree. Empty at other degrees.
  std::vector<SubOperator> stabilisation() const;
  /// Bᵀ
  Form forces() const;
  /// B
  Form volume_changes() const;

  // These two are on the pressures alone.

  /// C, as it would be if a bulk modulus of `stiffness` times the shear modulus were in series with the material's.
  Form softened_compliance(double stiffness) const { return mass({1, 1 / stiffness, 0}); }
  /// Stands for the Schur complement C + B A⁻¹ Bᵀ, whatever the bulk modulus and the size of the cells.
  Form schur_approximation() const { return mass({1, 0, 1}); }

 private:
  struct Cells {
    std::shared_ptr<const CellSet> cells;
    Rule rule;
    Binding data;
    Binding pressure;  ///< in a vector of all unknowns
  };

  /// `factors` are as in kernels::PressureMass.
  Form mass(const std::array<double, 3>& factors) const;
  template <bool is_scalar>
  SubOperator mass_part(const Cells& cells, const Binding& pressure, const std::array<double, 3>& factors) const;
  template <bool is_scalar>
  SubOperator stabilising_part(const Cells& cells, const Binding& pressure, double factor) const;
  SubOperator part_on(const Cells& cells, const char* name, const Binding& input, const Binding& output) const;

  const MixedUnknowns* unknowns_;
  std::vector<Cells> cells_;
};

}  // namespace lobatto
