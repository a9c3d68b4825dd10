#pragma once

#include <vector>

#include "model/case/case.h"

namespace lobatto {

/// A key that the case leaves out is empty here, or 0.
struct MaxwellMaterialEntry : GroupEntry {
  Expression reaction, permeability, permittivity;
  VectorExpression current_density;
};

struct MaxwellBoundaryEntry : GroupEntry {
  VectorExpression tangential;
};

/// A case, with the keys of `physics: maxwell`.
struct MaxwellCase : Case {
  std::vector<MaxwellMaterialEntry> materials{};
  std::vector<MaxwellBoundaryEntry> boundaries{};
};

inline MaxwellCase maxwell_case_of(const Case& input) {
  MaxwellCase maxwell{input};
  for (const Value& entry : entries_of(input.document, "materials"))
    maxwell.materials.push_back({group_entry_of(entry), expression_or_zero(entry, "reaction"),
                                 expression_or_zero(entry, "permeability"), expression_or_zero(entry, "permittivity"),
                                 expressions_of(entry.find("current_density"))});
  for (const Value& entry : entries_of(input.document, "boundaries"))
    maxwell.boundaries.push_back({group_entry_of(entry), expressions_of(entry.find("tangential"))});
  return maxwell;
}

}  // namespace lobatto
