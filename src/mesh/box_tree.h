#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mesh/geometry.h"

namespace lobatto {

/// A balanced tree of boxes, which finds the boxes that hold each of many points.
class BoxTree {
 public:
  /// A point, and its place in the caller's list.
  struct Query {
    Point at{};
    std::size_t index = 0;
  };
  using Visitor = std::function<void(int box, std::span<const Query> inside)>;

  BoxTree() = default;
  /// Empty boxes are left out.
  explicit BoxTree(std::span<const BoundingBox> boxes);

  /// 2^depth boxes, some perhaps empty, that cover all.
  std::vector<BoundingBox> cover(int depth) const;

  /// Visits each box with the points that it holds, a large batch at a time. The points go down the tree together, so
  /// memory is read in order and a visitor prepares a box once for many points.
  void visit(std::span<const Point> points, const Visitor& visitor) const;

 private:
  struct Leaf {
    BoundingBox box;
    int index = 0;
  };
  struct Subtree;
  class Descent;

  const BoundingBox& box_of(const Subtree& subtree) const;
  void split(const Subtree& subtree);

  std::vector<Leaf> leaves_;
  std::vector<BoundingBox> forks_;  ///< [i]: around the subtree whose second half starts at leaf i
};

}  // namespace lobatto
