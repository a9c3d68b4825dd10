#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/case/case.h"

namespace lobatto {

/// A physics' names for the quantities that can act at a point. They are the keys of an entry of `points`, and the
/// columns of its file. The name of a quantity that the physics lacks is empty.
struct PointKeys {
  std::string load;
  std::vector<std::string> load_columns;  ///< one for a scalar, or three for a vector
  std::string ground;                     ///< the conductance or stiffness between the point and the ground
  std::string ambient;                    ///< the value of the solution at the ground
  std::string mass;
  std::string in_words;  ///< such as "a power or a conductance"
};

/// One entry of `points`. If it has a file, a value here applies to all points and replaces a column of the file.
struct PointsEntry {
  PointSource source;
  VectorExpression at, load;
  std::optional<Expression> ground, ambient, mass;
};

/// The entries of a document's `points`, if it has any.
std::vector<PointsEntry> points_entries_of(const Value& document, const PointKeys& keys);

}  // namespace lobatto
