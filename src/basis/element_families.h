#pragma once

#include <array>
#include <memory>
#include <vector>

#include "basis/element.h"

namespace lobatto {

/// What follows from an element's nodes alone.
class NodalElement : public Element {
 public:
  NodalElement(Shape shape, int degree);

  Shape shape() const final { return shape_; }
  int degree() const final { return degree_; }
  const std::vector<Point>& nodes() const final { return nodes_; }
  const std::vector<int>& closure(int dimension, int entity) const final { return closures_[dimension][entity]; }

 protected:
  /// Zeros.
  Tabulation blank_table(std::size_t points) const;

 private:
  Shape shape_;
  int degree_;
  std::vector<Point> nodes_;
  std::array<std::vector<std::vector<int>>, 4> closures_;
};

/// Points, lines, quadrilaterals and hexahedra.
std::unique_ptr<Element> make_tensor_element(Shape shape, int degree);

/// Triangles, tetrahedra, prisms and pyramids.
std::unique_ptr<Element> make_modal_element(Shape shape, int degree);

}  // namespace lobatto
