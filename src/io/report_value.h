#pragma once

#include <string>
#include <vector>

#include "io/error_estimate.h"

namespace lobatto {

/// The result of one of a case's reports, the same on every rank.
struct ReportValue {
  std::string name;
  std::vector<double> values;            ///< one, unless it is a list
  bool is_list = false;                  ///< a vector, even one with a single entry
  std::vector<double> at;                ///< for max and min, the place, in the mesh's space dimension; else empty
  int columns = 0;                       ///< if it is a matrix, whose rows follow each other in `values`
  std::vector<std::string> labels = {};  ///< of the entries of a list that is no vector, for columns and the log
  ErrorEstimate error = {};              ///< only at the end of a run
};

}  // namespace lobatto
