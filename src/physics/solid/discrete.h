#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/fields/solution.h"
#include "physics/solid/forms.h"
#include "physics/solid/mixed/linear_pressure.h"
#include "physics/solid/restraints.h"

namespace lobatto {

/// A solid model discretised at the case's degree, which all its systems share. The model must outlive it. Collective.
struct DiscreteSolid {
  DiscreteSolid(const Case& input, const SolidModel& model, Backend& backend)
      : points(input.quadrature.value),
        space(solid_space(model, input.degree.value)),
        restraints(restrain_nodes(model, *space)),
        forms(model, backend),
        dofs(restrained_dofs(model, restraints, space, backend)),
        displacements(dofs) {
    add_pressures(input, model);
  }

  // These take vectors on `dofs`, with or without pressures.

  void zero_pressures(Array<double>& vector) const;
  /// Moves a solution from `space` to that of `displacements`, with any pressure attached.
  Solution taken_apart(Solution solution) const;
  /// Lists a vector in a checkpoint's state. If a checkpoint lacks its pressures, they are 0.
  void declare(State& state, const std::string& name) const;
  void save(State& state, const std::string& name, const Array<double>& vector) const;
  Array<double> restored(State& state, const std::string& name) const;

  /// A vector of the unknowns, such as a displacement or a velocity, as nodal values.
  Solution on_host(const Array<double>& unknowns) const;
  /// The unknowns that have these values at the nodes, at time 0. Throws an Error if one is not finite.
  Array<double> interpolate(const VectorExpression& vector) const;

  int points;  ///< quadrature points along a direction
  std::shared_ptr<const Space> space;
  std::vector<Restraint> restraints;
  SolidForms forms;
  std::shared_ptr<Dofs> dofs;
  /// Those of solutions, checkpoints and the preconditioner. They are `dofs`, unless a material is nearly
  /// incompressible: `space` and `dofs` then have the pressures' nodes too, and the next two are set.
  std::shared_ptr<Dofs> displacements;
  std::unique_ptr<const MixedUnknowns> mixed;
  std::optional<LinearPressure> linear_pressure;

 private:
  void add_pressures(const Case& input, const SolidModel& model);
};

}  // namespace lobatto
