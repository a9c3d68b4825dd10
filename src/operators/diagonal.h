#pragma once

#include "operators/operator.h"

namespace lobatto {

/// The diagonal of a form whose parts have linear laws, assembled on the device without forming cell matrices.
class Diagonal {
 public:
  enum class Kind {
    entries,      ///< [node][component]
    point_blocks  ///< [node][row][column]: what couples the components at a node
  };

  /// Starts compiling. Collective.
  explicit Diagonal(const Form& form, Kind kind = Kind::entries);

  /// Fixed entries are assembled like any other. Collective.
  Array<double> assemble();

 private:
  Operator<double> sum_;
};

}  // namespace lobatto
