#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "physics/solid/hyper/laws/hyperelasticity.h"
#include "physics/solid/laws/elasticity.h"

namespace lobatto {

/// The stiffness of a unit cube with mu = 1 and lambda = 4. The law is "elasticity", or the Jacobian of "neo-hookean"
/// or "mooney-rivlin" at a uniform deformation with strains of a few tenths. All methods are collective.
class SolidBenchmark {
 public:
  /// `material_of` has only zeros, and must outlive this.
  SolidBenchmark(const std::string& law, const std::shared_ptr<Dofs>& dofs, int points,
                 const std::vector<std::vector<int>>& material_of, bool stored_geometry);

  const std::vector<SubOperator>& parts() const { return parts_; }

  /// u . A u for the field whose component c is (c + 1)(x + 2y + 3z).
  double energy() const { return energy_; }

 private:
  std::optional<Elasticity> linear_;
  std::optional<Hyperelasticity> finite_;
  std::vector<SubOperator> parts_;
  double energy_ = 0;
};

}  // namespace lobatto
