#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/case/case.h"

namespace lobatto {

/// What a physics calls the things that can act at a point: the keys of an entry of `points`, which are also the
/// columns of its file. One that it lacks is empty.
struct PointKeys {
  std::string load;
  std::vector<std::string> load_columns;  ///< one for a scalar, or three for a vector
  std::string ground;                     ///< the coefficient that ties the point to the ground
  std::string ambient;                    ///< the value behind that
  std::string mass;
  std::string in_words;  ///< such as "a power or a conductance"
};

/// Beside a file, a value here stands for a column that the file lacks.
struct PointsEntry {
  PointSource source;
  VectorExpression at, load;
  std::optional<Expression> ground, ambient, mass;
};

/// The entries of a document's `points`, if it has any.
std::vector<PointsEntry> points_entries_of(const Value& document, const PointKeys& keys);

}  // namespace lobatto
