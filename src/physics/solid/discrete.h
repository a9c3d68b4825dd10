#pragma once

#include <memory>
#include <vector>

#include "physics/solid/forms.h"
#include "physics/solid/restraints.h"
#include "space/shared_spaces.h"

namespace lobatto {

/// A solid model discretised at the case's degree, which all its systems share. The model must outlive it. Collective.
struct DiscreteSolid {
  DiscreteSolid(const Case& input, const SolidModel& model, Backend& backend)
      : points(input.quadrature.value),
        space(shared_space(*model.mesh, input.degree.value)),
        restraints(restrain_nodes(model, *space)),
        forms(model, backend),
        dofs(restrained_dofs(model, restraints, space, backend)) {}

  int points;  ///< quadrature points along a direction
  std::shared_ptr<const Space> space;
  std::vector<Restraint> restraints;
  SolidForms forms;
  std::shared_ptr<Dofs> dofs;
};

}  // namespace lobatto
