#include "run/registry.h"

#include "physics/electric/physics.h"
#include "physics/fit/physics.h"
#include "physics/heat/physics.h"
#include "physics/maxwell/physics.h"
#include "physics/solid/physics.h"

namespace lobatto {

const std::vector<Physics>& all_physics() {
  static const std::vector<Physics> all{
      heat_physics(),             //
      elasticity_physics(),       //
      hyperelasticity_physics(),  //
      maxwell_physics(),          //
      electric_physics(),         //
      electrostatic_physics(),    //
      fit_physics(),              //
  };
  return all;
}

}  // namespace lobatto
