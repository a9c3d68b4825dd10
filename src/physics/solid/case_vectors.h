// The vectors of a solid's case.
#pragma once

#include <string>
#include <string_view>

#include "input/values.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Throws an Error unless a vector of this length has a component for each of the mesh's dimensions.
void require_length(const Place& place, std::string_view key, std::int64_t length, const Mesh& mesh);

/// Checks the vector's length. Gives zeros if the key is absent.
VectorExpression whole_vector(const VectorExpression& vector, const Mesh& mesh);

/// The value of a vector of constants, with 0 for the components that it lacks.
Point constant_vector(const VectorExpression& vector, double time = 0);

/// The vector field value + gradient (x - origin).
struct AffineVector {
  Point value{};
  std::array<Point, 3> gradient{};  ///< [component][coordinate]
  Point origin{};

  /// The field factor (x - origin), less its part along the unit vector `axis`.
  static AffineVector away_from(const Point& axis, const Point& origin, double factor);
  /// The field turn x (x - origin).
  static AffineVector around(const Point& turn, const Point& origin);

  Point operator()(const Point& at) const;
  /// The first components, as expressions that messages call `key`.
  VectorExpression expressions(int count, const Place& place, const std::string& key) const;
  /// Adds its product with a factor that may change in time.
  void add_to(VectorExpression& sum, const Expression& factor) const;
};

}  // namespace lobatto
