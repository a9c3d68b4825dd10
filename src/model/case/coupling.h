#pragma once

#include <functional>
#include <vector>

#include "expression/expression.h"

namespace lobatto {

class Backend;
struct Solution;

/// A source of heat that is itself the solution of other equations, such as Joule's heat. Heat tells it every
/// temperature that it tries, so that the two are solved together. All methods are collective.
class Coupling {
 public:
  enum class Change { none, some, failed };

  Coupling() = default;
  Coupling(const Coupling&) = delete;
  Coupling& operator=(const Coupling&) = delete;
  virtual ~Coupling() = default;

  /// The heat per volume, as a given field.
  virtual Expression source() const = 0;
  virtual bool depends_on_temperature() const = 0;
  /// Its expressions that vary in time, for the steps to resolve.
  virtual std::vector<Expression> forcings() const = 0;

  /// Comes before heat makes its terms. `temperature` is a typical one, on heat's space.
  virtual void begin(Solution temperature, Backend& backend) = 0;
  /// Brings the source up to this time and temperature. It fails where a coefficient is out of its range.
  virtual Change follow(double time, const std::function<Solution()>& temperature) = 0;
  /// Throws the Error for the last failure of follow(), if it has one.
  virtual void explain_failure() const = 0;
};

}  // namespace lobatto
