#pragma once

namespace lobatto {

/// A system whose unknowns are the solution less a constant, which keeps the digits of small differences.
class CountsFromDatum {
 public:
  virtual double datum() const = 0;

 protected:
  ~CountsFromDatum() = default;
};

}  // namespace lobatto
