#include "run/registry.h"

#include "physics/electric/physics.h"
#include "physics/fit/physics.h"
#include "physics/heat/physics.h"
#include "physics/maxwell/physics.h"
#include "physics/solid/physics.h"
#include "run/coupled/physics.h"

namespace lobatto {

namespace {

std::vector<Physics> with_couplings(std::vector<Physics> all) {
  for (Physics& coupled : coupled_physics(all)) all.push_back(std::move(coupled));
  return all;
}

}  // namespace

const std::vector<Physics>& all_physics() {
  static const std::vector<Physics> all = with_couplings({
      heat_physics(),             //
      elasticity_physics(),       //
      hyperelasticity_physics(),  //
      maxwell_physics(),          //
      electric_physics(),         //
      electrostatic_physics(),    //
      fit_physics(),              //
  });
  return all;
}

}  // namespace lobatto
