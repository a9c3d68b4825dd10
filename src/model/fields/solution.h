#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/exact_sum.h"
#include "model/fields/field.h"
#include "operators/sparse_vector.h"

namespace lobatto {

/// A solution on the host, in the user's units: what fields and reports are read from.
struct Solution {
  std::shared_ptr<const Space> space;
  int components = 1;
  std::vector<double> values{};      ///< [node][component], over all of this rank's nodes
  std::vector<double> remainders{};  ///< what rounding has left out of the values; empty if that does not matter
  std::shared_ptr<const Space> edges = nullptr;  ///< see NodalValues::edges

  /// What the fixed values put into the body at the constrained nodes, such as a force or a heat flow. All ranks that
  /// have a node hold its whole sum. It may be empty if the case has no report of the physics' own.
  SparseVector reactions{};

  double time = 0;       ///< or the load factor, or the mode's number
  double load_time = 0;  ///< when the loads were taken: just before `time`, if they jump there

  /// By report name: numbers that took solves of their own.
  std::map<std::string, std::vector<double>> solved_reports{};

  NodalValues nodal() const { return {space.get(), values, components, time, edges.get(), remainders}; }

  /// Adds to one entry without losing the digits of either term. `remainders` must not be empty.
  void add_exactly(std::size_t entry, double term) {
    const ExactSum sum = exact_sum(term, values[entry]);
    values[entry] = sum.rounded;
    remainders[entry] += sum.remainder;
  }

  /// For unknowns that were measured from a datum.
  void add_datum(double datum) {
    if (datum == 0) return;
    remainders.resize(values.size());
    for (std::size_t entry = 0; entry < values.size(); ++entry) add_exactly(entry, datum);
  }
};

}  // namespace lobatto
