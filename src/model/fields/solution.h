#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/exact_sum.h"
#include "model/fields/field.h"
#include "operators/sparse_vector.h"

namespace lobatto {

/// A solution on the host, in the user's units. Fields and reports are evaluated from it.
struct Solution {
  std::shared_ptr<const Space> space;
  int components = 1;
  std::vector<double> values{};      ///< [node][component], over all of this rank's nodes
  std::vector<double> remainders{};  ///< the low-order parts that rounding has left out of `values`; may be empty
  std::shared_ptr<const Space> edges = nullptr;  ///< see NodalValues::edges

  /// The reactions at the constrained nodes, such as forces or heat flows into the body. Every rank that has a node has
  /// its full reaction. May be empty if the case has no report of the kind `of_physics`.
  SparseVector reactions{};

  double time = 0;       ///< or the load factor, or the mode's number
  double load_time = 0;  ///< the time of the loads: just before `time`, if they jump there

  /// The values of reports that needed extra solves, by report name.
  std::map<std::string, std::vector<double>> solved_reports{};
  Attachments attached{};

  NodalValues nodal() const { return {space.get(), values, components, time, edges.get(), remainders, &attached}; }

  /// Adds to one entry without losing the digits of either term. `remainders` must not be empty.
  void add_exactly(std::size_t entry, double term) {
    const ExactSum sum = exact_sum(term, values[entry]);
    values[entry] = sum.rounded;
    remainders[entry] += sum.remainder;
  }

  /// Adds the datum back to values that were solved for relative to it.
  void add_datum(double datum);
};

}  // namespace lobatto
