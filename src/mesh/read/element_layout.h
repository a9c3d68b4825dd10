#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "mesh/read/collapse.h"
#include "mesh/read/slice.h"

// Mesh formats other than Gmsh's, which have sets in place of physical groups.
namespace lobatto::foreign {

/// How a format numbers an element's nodes and sides.
class ElementLayout {
 public:
  /// A node is written as the vertices, from 1 and in Gmsh's order, that it is the middle of: "1 2 3 12 23 31". A side
  /// is written as its vertices in turn. Of `nodes`, the first `count` are taken.
  static std::optional<ElementLayout> of(Shape shape, std::string_view nodes, std::size_t count,
                                         std::string_view sides);

  Shape shape() const { return shape_; }
  int order() const { return order_; }
  int dimension() const { return dimension_of(shape_); }
  std::size_t size() const { return to_file_.size(); }
  int sides() const { return static_cast<int>(sides_.size()); }

  /// What an element of the file has besides its nodes.
  struct Mark {
    std::int64_t number = 0;
    int line = 0;
    int label = 0;
  };

  /// One that repeats nodes, such as a hexahedron that is collapsed to a prism, is added as the shape that it has.
  void add_element(std::span<const std::int64_t> nodes, const Mark& mark, MeshSlice& slice) const;
  /// Adds side 1 to sides() as an element of its own, unless it is collapsed to a lower dimension.
  void add_side(std::span<const std::int64_t> nodes, int side, const Mark& mark, MeshSlice& slice) const;
  /// In turn, and each once.
  std::vector<std::int64_t> corners_of_side(std::span<const std::int64_t> nodes, int side) const;

 private:
  const std::optional<CollapsedElement>& collapsed(std::span<const std::int64_t> nodes) const;

  Shape shape_ = Shape::point;
  int order_ = 1;
  int type_ = 0;
  std::vector<int> to_file_;             ///< [Gmsh's node]
  std::vector<std::vector<int>> sides_;  ///< Gmsh's vertices
  mutable std::map<std::array<int, 8>, std::optional<CollapsedElement>> collapses_;
};

}  // namespace lobatto::foreign
