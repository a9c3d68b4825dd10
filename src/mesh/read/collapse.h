#pragma once

#include <optional>
#include <span>
#include <vector>

namespace lobatto::foreign {

/// Gmsh's types of order 1 and 2 end here.
constexpr int last_quadratic_type = 19;

/// The simpler element that one with repeated nodes stands for.
struct CollapsedElement {
  int type = 0;            ///< Gmsh's
  std::vector<int> nodes;  ///< [its node]: a node of the element as it was written
};

/// For an element of Gmsh's `type`, in which each vertex has the same node as vertex `first_alike[vertex]`. Nothing if
/// its edges are not those of another shape of its dimension. The result may be inside out.
std::optional<CollapsedElement> collapse(int type, std::span<const int> first_alike);

}  // namespace lobatto::foreign
