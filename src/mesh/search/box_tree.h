#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mesh/geometry/geometry.h"

namespace lobatto {

inline bool holds(const BoundingBox& box, const Point& point) {
  int bounds_met = 0;  // without branches, which a search could not predict
  for (int i = 0; i < 3; ++i) bounds_met += int{point[i] >= box.lower[i]} + int{point[i] <= box.upper[i]};
  return bounds_met == 6;
}

inline bool meet(const BoundingBox& a, const BoundingBox& b) {
  int bounds_met = 0;
  for (int i = 0; i < 3; ++i) bounds_met += int{a.upper[i] >= b.lower[i]} + int{a.lower[i] <= b.upper[i]};
  return bounds_met == 6;
}

/// A balanced tree of boxes, which finds the boxes that hold each of many points, or that meet another box.
class BoxTree {
 public:
  /// A point, and its index in the caller's list.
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

  /// Visits each box that holds some of the points, once. The points go down the tree together, so memory is read in
  /// order and a visitor prepares a box once for all its points.
  void visit(std::span<const Point> points, const Visitor& visitor) const;

  /// The same for the boxes that meet some of `boxes`. The visitor gets the indices of those in the list.
  using BoxVisitor = std::function<void(int box, std::span<const int> meeting)>;
  void visit(std::span<const BoundingBox> boxes, const BoxVisitor& visitor) const;

 private:
  struct Leaf {
    BoundingBox box;
    int index = 0;
  };
  struct Subtree;

  const BoundingBox& box_of(const Subtree& subtree) const;
  void split(const Subtree& subtree);
  void descend(const Subtree& subtree, std::span<Query> queries, const Visitor& visitor) const;
  void descend(const Subtree& subtree, std::span<const BoundingBox> boxes, std::span<int> indices,
               const BoxVisitor& visitor) const;

  std::vector<Leaf> leaves_;
  std::vector<BoundingBox> forks_;  ///< [i]: around the subtree whose second half starts at leaf i
};

}  // namespace lobatto
