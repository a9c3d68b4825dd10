#include "mesh/search/box_tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/threads.h"

namespace lobatto {
namespace {

BoundingBox empty_box() { return bounding_box(std::span<const Point>()); }

}  // namespace

/// A range of leaves.
struct BoxTree::Subtree {
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - first; }
  std::size_t middle() const { return first + size() / 2; }
  std::array<Subtree, 2> halves() const { return {{{first, middle()}, {middle(), end}}}; }
};

BoxTree::BoxTree(std::span<const BoundingBox> boxes) {
  leaves_.reserve(boxes.size());
  for (int index = 0; index < std::ssize(boxes); ++index)
    if (boxes[index].lower[0] <= boxes[index].upper[0]) leaves_.push_back({boxes[index], index});
  forks_.resize(leaves_.size());
  split({0, leaves_.size()});
}

const BoundingBox& BoxTree::box_of(const Subtree& subtree) const {
  return subtree.size() == 1 ? leaves_[subtree.first].box : forks_[subtree.middle()];
}

/// Halves the leaves across the direction in which they are spread furthest.
void BoxTree::split(const Subtree& subtree) {
  if (subtree.size() < 2) return;
  Leaf* const leaves = leaves_.data();
  BoundingBox spread{leaves[subtree.first].box.lower, leaves[subtree.first].box.lower};
  for (std::size_t i = subtree.first; i < subtree.end; ++i) enlarge(spread, leaves[i].box.lower, leaves[i].box.lower);
  const Point extent = difference(spread.upper, spread.lower);
  const auto axis = std::max_element(extent.begin(), extent.end()) - extent.begin();
  std::nth_element(leaves + subtree.first, leaves + subtree.middle(), leaves + subtree.end,
                   [axis](const Leaf& a, const Leaf& b) { return a.box.lower[axis] < b.box.lower[axis]; });
  const auto [first, second] = subtree.halves();
  constexpr std::size_t least_to_share = 2048;
  if (subtree.size() >= least_to_share) {
    for_each_index(2, 1, [&](std::int64_t half) { split(subtree.halves()[half]); });
  } else {
    split(first);
    split(second);
  }
  BoundingBox& fork = forks_[subtree.middle()] = box_of(first);
  enlarge(fork, box_of(second).lower, box_of(second).upper);
}

std::vector<BoundingBox> BoxTree::cover(int depth) const {
  std::vector<Subtree> level{{0, leaves_.size()}};
  for (int i = 0; i < depth; ++i)
    for (const Subtree& subtree : std::exchange(level, {}))
      for (const Subtree& half : subtree.halves()) level.push_back(half);
  std::vector<BoundingBox> boxes(level.size(), empty_box());
  for (std::size_t i = 0; i < level.size(); ++i)
    if (level[i].size() > 0) boxes[i] = box_of(level[i]);
  return boxes;
}

void BoxTree::descend(const Subtree& subtree, std::span<Query> queries, const Visitor& visitor) const {
  const BoundingBox box = box_of(subtree);
  std::size_t inside = 0;
  for (Query& query : queries) {
    const bool is_inside = holds(box, query.at);
    std::swap(query, queries[inside]);
    inside += static_cast<std::size_t>(is_inside);
  }
  if (inside == 0) return;
  if (subtree.size() == 1) return visitor(leaves_[subtree.first].index, queries.first(inside));
  for (const Subtree& half : subtree.halves()) descend(half, queries.first(inside), visitor);
}

void BoxTree::visit(std::span<const Point> points, const Visitor& visitor) const {
  if (leaves_.empty()) return;
  std::vector<Query> queries(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) queries[i] = {points[i], i};
  descend({0, leaves_.size()}, queries, visitor);
}

void BoxTree::descend(const Subtree& subtree, std::span<const BoundingBox> boxes, std::span<int> indices,
                      const BoxVisitor& visitor) const {
  const BoundingBox box = box_of(subtree);
  std::size_t meeting = 0;
  for (int& index : indices) {
    const bool meets = meet(box, boxes[index]);
    std::swap(index, indices[meeting]);
    meeting += static_cast<std::size_t>(meets);
  }
  if (meeting == 0) return;
  if (subtree.size() == 1) return visitor(leaves_[subtree.first].index, indices.first(meeting));
  for (const Subtree& half : subtree.halves()) descend(half, boxes, indices.first(meeting), visitor);
}

void BoxTree::visit(std::span<const BoundingBox> boxes, const BoxVisitor& visitor) const {
  if (leaves_.empty()) return;
  std::vector<int> indices(boxes.size());
  std::iota(indices.begin(), indices.end(), 0);
  descend({0, leaves_.size()}, boxes, indices, visitor);
}

}  // namespace lobatto
