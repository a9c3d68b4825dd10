#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/laws/strain_energy.h"
#include "model/forms/patch.h"
#include "physics/solid/mixed/pressure_blocks.h"

namespace lobatto {

/// A material's row of expressions, in the order of kernels::RubberColumn.
using HyperelasticExpressions = std::vector<Expression>;

/// The row of a material that does not expand. `constants` are its columns from kernels::rubber_first on.
HyperelasticExpressions hyperelastic_row(kernels::RubberModel model, const std::vector<Expression>& constants);

/// The material at a point, with the value of its pressure unknown if it has one.
kernels::Rubber rubber_at(const HyperelasticExpressions& row, const Point& at, double time, bool plane_stress,
                          std::optional<double> pressure = {});

/// The internal forces of a hyperelastic body and the forces of pressures on it, times `scale`, with their Jacobians on
/// spaces of any degree. The mesh and `material_of` must outlive this object. This object and the pressures' patches
/// must outlive the parts that it returns. All methods are collective.
class Hyperelasticity {
 public:
  /// Whether a Jacobian's stored data follow linearize(), or are computed from the frozen state when an operator first
  /// uses them.
  enum class Data { current, frozen };

  /// `dofs` are those of the displacement, or all of the `mixed` unknowns, and `material_of` is [block][cell].
  Hyperelasticity(std::shared_ptr<Dofs> dofs, const std::vector<HyperelasticExpressions>& materials,
                  const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale,
                  const MixedUnknowns* mixed = nullptr);

  /// The factor multiplies the pressures, the centrifugal force and the thermal strain.
  void set_load_factor(double factor) { current_state_.load(factor, false); }
  void set_time(double time) { materials_->set_time(time); }

  /// Makes the `current` Jacobians those at this displacement.
  void linearize(const Array<double>& displacement);

  /// Copies the displacement of the last linearize(), and the load factor, into the frozen state.
  void freeze();
  /// Removes the strain from the frozen state, but keeps its shape. Its Jacobians are then positive definite.
  void relax() { frozen_.load(frozen_.load_factor, true); }
  double frozen_load_factor() const { return frozen_.load_factor; }
  bool is_relaxed() const { return frozen_.is_relaxed; }
  const Array<double>& frozen_unknowns() const { return *frozen_.displacement; }
  /// The frozen displacement at the nodes of `space`, which has the body's own degree or 1, and no pressures.
  std::vector<double> frozen_displacement(const Space& space) const;

  /// The internal forces, which are nonlinear in their input.
  std::vector<SubOperator> forces(int points) const;
  /// With pressure unknowns, this is the block of the displacements alone.
  std::vector<SubOperator> jacobian(const Dofs& dofs, int points, Data data);
  /// The other blocks.
  PressureBlocks pressure_blocks(int points, Data data);

  /// For faces whose one expression is the force per area along their own normal. The parts give minus that force.
  std::vector<SubOperator> pressure_forces(const Patch& faces, int points) const;
  std::vector<SubOperator> pressure_jacobian(const Patch& faces, int points);
  /// The symmetric part of one of pressure_jacobian()'s parts, with the same stored data.
  SubOperator symmetric_part(SubOperator pressure) const;

  /// Minus the centrifugal force that the displacement adds to that of the undeformed body, and its `current` Jacobian.
  struct SpinParts {
    std::vector<SubOperator> forces, jacobian;
  };
  /// `mass` is the mass matrix times the square of the rate and `scale`. The axis has length 1.
  SpinParts spin_parts(const Form& mass, const Point& axis) const;

 private:
  struct State {
    explicit State(const Dofs& dofs);
    void load(double factor, bool relaxed);

    std::shared_ptr<Array<double>> displacement;
    std::shared_ptr<StoredData> data;  ///< `displacement`, as an input of terms
    std::shared_ptr<Array<kernels::Loading>> loading;
    double load_factor = 0;
    bool is_relaxed = false;
  };
  struct Cells {
    Patch patch;
    kernels::RubberModel model;
    bool is_mixed;
  };
  /// The cells that have a pressure on the same local edge, and a quadrature rule on that edge.
  struct PressedCells {
    Patch patch;
    Rule rule;
    Point along;
  };

  std::vector<PressedCells> pressed_cells(const Patch& edges, int points) const;

  /// A sub-operator for a kernels::DeformedLaw, with the active vector as input, and its pressure if the law reads one.
  /// The caller binds its outputs.
  template <class Law>
  SubOperator deformed(const std::string& name, const Patch& patch, const Rule& rule, const State& state,
                       Law law = {}) const;
  template <class Law>
  SubOperator force_part(const std::string& name, const Patch& patch, const Rule& rule, const Law& law = {}) const;
  template <class DataLaw>
  std::shared_ptr<StoredData> point_data(const std::string& name, const Patch& patch, const Rule& rule, Data data,
                                         const DataLaw& law = {});
  template <class Tangent, class DataLaw>
  SubOperator tangent_part(const std::string& name, const Patch& patch, const Dofs& dofs, const Rule& rule, Data data,
                           const DataLaw& law = {});

  std::shared_ptr<Dofs> dofs_;
  const MixedUnknowns* mixed_;
  std::shared_ptr<const DeviceExpressions> materials_;
  const std::vector<std::vector<int>>* material_of_;
  bool plane_stress_;
  bool is_axisymmetric_;
  double scale_;
  State current_state_;
  State frozen_;
  Array<kernels::Loading> linearized_loading_;  ///< that of the last linearize()
  std::vector<Cells> cells_;
  std::vector<std::shared_ptr<StoredData>> current_;
};

}  // namespace lobatto
