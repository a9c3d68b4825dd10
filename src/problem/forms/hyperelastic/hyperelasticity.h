#pragma once

#include <memory>
#include <string>
#include <vector>

#include "problem/forms/patch.h"

namespace lobatto {

/// By the columns of kernels::RubberColumn; a neo-Hookean one is one shorter.
using RubberExpressions = std::vector<Expression>;

/// The internal forces of a hyperelastic body and those of pressures on it, times `scale`, and their Jacobians on
/// spaces of any degree. The mesh and `material_of` must outlive this, and this its parts. Everything is collective.
class Hyperelasticity {
 public:
  /// Whether a Jacobian's stored data follow linearize(), or stay as they were when an operator first used them.
  enum class Data { current, frozen };

  /// `dofs` are those of the displacement, and `material_of` is [block][cell].
  Hyperelasticity(std::shared_ptr<Dofs> dofs, const std::vector<RubberExpressions>& materials,
                  const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale);

  /// It multiplies the pressures and the thermal strain.
  void set_load_factor(double factor);

  /// Takes the Jacobians at this displacement from now on.
  void linearize(const Array<double>& displacement);

  /// That displacement at the nodes of the body's own space, or of one of degree 1.
  std::vector<double> displacement_on(const Space& space) const;

  /// Not linear in their input.
  std::vector<SubOperator> forces(int points) const;
  std::vector<SubOperator> jacobian(const Dofs& dofs, int points, Data data);

  /// For faces whose one expression is the force per area along their own normal. These are minus that force.
  SubOperator pressure_force(const Patch& faces, int points) const;
  SubOperator pressure_jacobian(const Patch& faces, int points);

 private:
  struct Cells {
    Patch patch;
    bool is_mooney_rivlin;
  };

  /// A law of kernels/laws/hyperelastic.h whose input is the active vector, with no outputs bound yet.
  template <class Law>
  SubOperator deformed(const std::string& name, const Patch& patch, const Rule& rule) const;
  template <class Law>
  SubOperator force_part(const std::string& name, const Patch& patch, int points) const;
  template <class Tangent, class DataLaw>
  SubOperator tangent_part(const std::string& name, const Patch& patch, const Dofs& dofs, int points, Data data);

  std::shared_ptr<Dofs> dofs_;
  bool plane_stress_;
  double scale_;
  Array<double> load_factor_;
  std::shared_ptr<Array<double>> displacement_;
  std::shared_ptr<StoredData> state_;
  std::vector<Cells> cells_;
  std::vector<std::shared_ptr<StoredData>> current_;
};

}  // namespace lobatto
