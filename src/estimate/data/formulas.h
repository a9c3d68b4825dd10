#pragma once

#include <vector>

#include "estimate/equation/equation.h"

namespace lobatto {

/// How a formula enters its equation.
enum class FormulaRole {
  load,            ///< per volume or per area
  ambient,         ///< a load, once it is multiplied by its film's coefficient
  fixed_value,     ///< it is read at the nodes
  initial_value,   ///< likewise
  thermal_strain,  ///< one of its factors
  stiffness,       ///< it weighs the gradient
  weight           ///< any other coefficient, such as a density
};

/// A formula of the case that a rule might not resolve.
struct DataFormula {
  const Expression* expression = nullptr;
  FormulaRole role{};
  const Value* record = nullptr;  ///< the map that has its key
  std::string_view key{};
  int material = -1;   ///< it applies to the cells of this one,
  GroupNames faces{};  ///< or else to these faces, or else to all cells
};

/// Those that the equation's physics reads, in the order of the case.
std::vector<DataFormula> doubtful_formulas(const Case& input, const Physics& physics);

}  // namespace lobatto
