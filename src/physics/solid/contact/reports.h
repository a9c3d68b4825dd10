// The field `contact_pressure` and the report `contact_force`.
#pragma once

#include <memory>

#include "model/case/case.h"
#include "model/fields/observables.h"

namespace lobatto {

/// What contact does to the faces.
struct Tractions {
  struct FaceForce {
    Entity face;
    Point force;
  };

  std::vector<double> pressures;  ///< at the nodes of a space
  std::vector<FaceForce> forces;  ///< on this rank's faces, which may appear once for each pair
};

/// Gives a solution the pressures, which are on `space`, and the values of the case's reports. Collective.
void attach_tractions(const Case& input, std::shared_ptr<const Space> space, Tractions tractions, Solution& solution);

/// Adds the field, if the case has contact, and takes over the reports. The arguments must outlive the result.
Observables with_contact(Observables others, const Case& input, const Mesh& mesh);

}  // namespace lobatto
