#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "expression/expression.h"
#include "mesh/mesh.h"

namespace lobatto {

class Backend;
struct Solution;

/// Inner faces in which heat arises, such as those with an electrical resistance.
struct HeatedJoint {
  std::vector<Entity> faces;  ///< this rank's, ascending
  Expression flux;            ///< per area; only terms can evaluate it
};

/// The other physics of a coupled case, as heat sees them. Heat tells them every temperature that it tries, and takes
/// the heat that they set free. All methods are collective.
class HeatCoupling {
 public:
  HeatCoupling() = default;
  HeatCoupling(const HeatCoupling&) = delete;
  HeatCoupling& operator=(const HeatCoupling&) = delete;
  virtual ~HeatCoupling() = default;

  /// The heat per volume: a given field, or 0.
  virtual Expression source() const = 0;
  virtual const std::vector<HeatedJoint>& joints() const = 0;
  virtual bool source_depends_on_temperature() const = 0;
  /// Its expressions that vary in time, for the steps to resolve.
  virtual std::vector<Expression> forcings() const = 0;

  /// Comes before heat makes its terms. `temperature` is a typical one, on heat's space. The others hold their
  /// device memory for as long as the result is kept.
  [[nodiscard]] virtual std::shared_ptr<void> begin(Solution temperature, Backend& backend) = 0;
  /// Brings the source up to this time and temperature. False where a coefficient is out of its range.
  virtual bool follow(double time, const std::function<Solution()>& temperature) = 0;
  /// Why follow() has last failed; null if it never has.
  virtual const Error* failure() const = 0;
  /// Solves all the others for a temperature that is an answer, at the time of the last follow().
  virtual void settle(const Solution& temperature) = 0;
};

}  // namespace lobatto
