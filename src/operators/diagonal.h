#pragma once

#include <optional>

#include "operators/local_assembler.h"
#include "operators/operator.h"

namespace lobatto {

/// The diagonal of a square form, assembled on the device without forming cell matrices. A part with a linear law
/// (set_linear_law) costs about as much as applying it. Any other part, or one whose cells list a node twice, is
/// applied once for each of a cell's unknowns.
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
  Array<double> assemble_by_columns();

  int components_;
  std::optional<Operator<double>> sum_;
  std::optional<LocalAssembler> by_columns_;
};

}  // namespace lobatto
