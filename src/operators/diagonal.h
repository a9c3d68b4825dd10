#pragma once

#include <optional>
#include <vector>

#include "operators/local_assembler.h"
#include "operators/operator.h"

namespace lobatto {

/// The diagonal of a square form, assembled on the device without forming cell matrices. A part with a linear law
/// (set_linear_law) costs about as much as applying it. Any other part, or one whose cells list a node twice, is
/// applied once for each of a cell's unknowns. Through links it is only near the true one: a master gets the
/// diagonal of its slaves, but not what couples them.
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
  Array<double> assemble_linked();

  int components_;
  Kind kind_;
  std::shared_ptr<const Links> links_;
  std::shared_ptr<NodeCoupling> coupling_;
  std::vector<std::shared_ptr<const LinkMatrix>> jumps_;  ///< of a linked form, one for each of `of_jumps_`
  std::vector<Diagonal> of_jumps_;
  std::optional<Operator<double>> sum_;
  std::optional<LocalAssembler> by_columns_;
};

}  // namespace lobatto
