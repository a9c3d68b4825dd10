#pragma once

#include <optional>

namespace lobatto {

/// What drives a transient system, as far as it is known without solving. A step sees its data at three instants
/// alone, so this tells it what lies between them. Everything is collective.
class Forcing {
 public:
  Forcing() = default;
  Forcing(const Forcing&) = delete;
  Forcing& operator=(const Forcing&) = delete;
  virtual ~Forcing() = default;

  /// The first time in the range at which the data jump, or their slope does.
  virtual std::optional<double> first_break(double from, double to) const = 0;
  virtual bool jumps_within(double from, double to) const = 0;
  /// Whether a step with no break in it integrates the data to this relative tolerance.
  virtual bool is_resolved(double /*from*/, double /*to*/, double /*tolerance*/) const { return true; }
  /// A limit on such a step, whatever the tolerance.
  virtual double longest_step(double from, double to) const { return to - from; }
};

}  // namespace lobatto
