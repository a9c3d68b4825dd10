#pragma once

#include <string>

#include "model/fixture.h"
#include "physics/heat/forms.h"

namespace lobatto::test {

/// A unit source, with the temperature 0 on the whole boundary, to be solved as a case does by default.
HeatCase heated_case(int degree, SmootherKind smoother);

Mesh kershaw_mesh(int cells, double epsilon, const Communicator& communicator = Communicator::world());

/// Turned, curved squares or cubes, eight times as long along x as along y.
Mesh turned_mesh(Grid grid);

/// Expects the solve to converge with no fallback.
int iterations_of(const HeatCase& input, const Mesh& mesh);

/// A case's operator.
struct System {
  System(const HeatCase& input, const Mesh& mesh, Backend& backend);

  HeatModel model;
  HeatForms forms;
  Form form;
};

}  // namespace lobatto::test
