#include <fmt/core.h>

#include "base/election.h"
#include "base/large_vector.h"
#include "mesh/read/assemble/steps.h"

namespace lobatto::slices {

NodeDirectory::NodeDirectory(MeshSlice& slice, const Communicator& communicator)
    : communicator_(communicator), index_(communicator.size() == 1 ? 2 * slice.points.size() : 0) {
  struct Numbered {
    std::int64_t number;
    Node node;
  };
  FirstError first;
  const auto add = [&](const Numbered& given) {
    const std::int32_t index = index_.add(given.number);
    if (index == std::ssize(nodes_)) nodes_.push_back(given.node);
    if (nodes_[index].point == given.node.point) return;
    first.note(given.number, [&] {
      return input_error({slice.file}, fmt::format("node {} is given twice, at different places", given.number),
                         "Save the mesh again from the program that made it.");
    });
  };
  Mail<Numbered> mail;
  const std::int64_t first_id = communicator.offset(std::ssize(slice.points));
  if (communicator.size() == 1) nodes_.reserve(slice.points.size());
  for (std::int64_t i = 0; i < std::ssize(slice.points); ++i) {
    const Numbered given{slice.node_numbers[i], {first_id + i, slice.points[i]}};
    communicator.size() == 1 ? add(given) : mail[home_of(given.number)].push_back(given);
  }
  slice.node_numbers = std::vector<std::int64_t>();
  slice.points = std::vector<Point>();
  for (const Numbered& given : deliver(communicator, std::move(mail))) add(given);
  first.raise(communicator);
}

std::vector<Node> NodeDirectory::find(const std::vector<std::int64_t>& numbers) const {
  const auto look_up = [&](std::int64_t number) {
    const std::int32_t index = index_.find(number);
    return index < 0 ? Node() : nodes_[index];
  };
  if (communicator_.size() == 1)
    return tabulated<Node>(std::ssize(numbers), 1 << 13, [&](std::int64_t i) { return look_up(numbers[i]); });
  return ask_ranks(
      communicator_, numbers, [&](std::int64_t number) { return home_of(number); }, look_up);
}

void NodeDirectory::renumber(const Renumbering& renumbering) {
  std::vector<std::int64_t*> ids;
  ids.reserve(nodes_.size());
  for (Node& node : nodes_) ids.push_back(&node.id);
  renumbering(ids);
}

BoundingBox bounds_of(std::span<const Node> nodes, const Communicator& communicator) {
  BoundingBox box = bounding_box(std::span<const Point>());
  for (const Node& node : nodes) enlarge(box, node.point, node.point);
  communicator.reduce(std::span<double>(box.lower), MPI_MIN);
  communicator.reduce(std::span<double>(box.upper), MPI_MAX);
  return box;
}

}  // namespace lobatto::slices
