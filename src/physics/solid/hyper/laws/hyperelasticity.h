#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/forms/patch.h"

namespace lobatto {

namespace kernels {
struct Loading;
}

/// By the columns of kernels::RubberColumn; a neo-Hookean one is one shorter.
using RubberExpressions = std::vector<Expression>;

/// The internal forces of a hyperelastic body and those of pressures on it, times `scale`, and their Jacobians on
/// spaces of any degree. The mesh and `material_of` must outlive this, and this and the pressures' patches its parts.
/// Everything is collective.
class Hyperelasticity {
 public:
  /// Whether a Jacobian's stored data follow linearize(), or are of the frozen state when an operator first uses them.
  enum class Data { current, frozen };

  /// `dofs` are those of the displacement, and `material_of` is [block][cell].
  Hyperelasticity(std::shared_ptr<Dofs> dofs, const std::vector<RubberExpressions>& materials,
                  const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale);

  /// It multiplies the pressures and the thermal strain.
  void set_load_factor(double factor) { present_.load(factor, false); }
  double load_factor() const { return present_.load_factor; }

  /// Takes the Jacobians at this displacement from now on.
  void linearize(const Array<double>& displacement);

  /// Makes that displacement and the load factor the frozen state.
  void freeze();
  /// Takes the strain out of the frozen state, and keeps its shape. Its Jacobians are then positive definite.
  void relax() { frozen_.load(frozen_.load_factor, true); }
  double frozen_load_factor() const { return frozen_.load_factor; }
  bool is_relaxed() const { return frozen_.is_relaxed; }
  /// At the nodes of the body's own space, or of one of degree 1.
  std::vector<double> frozen_displacement(const Space& space) const;

  /// Not linear in their input.
  std::vector<SubOperator> forces(int points) const;
  std::vector<SubOperator> jacobian(const Dofs& dofs, int points, Data data);

  /// For faces whose one expression is the force per area along their own normal. These are minus that force.
  std::vector<SubOperator> pressure_forces(const Patch& faces, int points) const;
  std::vector<SubOperator> pressure_jacobian(const Patch& faces, int points);
  /// Of one of the parts of that Jacobian, with the same stored data.
  SubOperator symmetric_part(SubOperator pressure) const;

 private:
  struct State {
    explicit State(const Dofs& dofs);
    void load(double factor, bool relaxed);

    std::shared_ptr<Array<double>> displacement;
    std::shared_ptr<StoredData> data;  ///< that, for terms
    std::shared_ptr<Array<kernels::Loading>> loading;
    double load_factor = 0;
    bool is_relaxed = false;
  };
  struct Cells {
    Patch patch;
    bool is_mooney_rivlin;
  };
  /// The cells that have a pressure on the same one of their edges, and a rule on that edge.
  struct PressedCells {
    Patch patch;
    Rule rule;
    Point along;
  };

  std::vector<PressedCells> pressed_cells(const Patch& edges, int points) const;

  /// A law of kernels/laws/hyperelastic.h whose input is the active vector, with no outputs bound yet.
  template <class Law>
  SubOperator deformed(const std::string& name, const Patch& patch, const Rule& rule, const State& state,
                       Law law = {}) const;
  template <class Law>
  SubOperator force_part(const std::string& name, const Patch& patch, const Rule& rule, const Law& law = {}) const;
  template <class Tangent, class DataLaw>
  SubOperator tangent_part(const std::string& name, const Patch& patch, const Dofs& dofs, const Rule& rule, Data data,
                           const DataLaw& law = {});

  std::shared_ptr<Dofs> dofs_;
  std::shared_ptr<const DeviceExpressions> materials_;
  const std::vector<std::vector<int>>* material_of_;
  bool plane_stress_;
  double scale_;
  State present_;
  State frozen_;
  std::vector<Cells> cells_;
  std::vector<std::shared_ptr<StoredData>> current_;
};

}  // namespace lobatto
