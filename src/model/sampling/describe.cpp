#include "model/sampling/describe.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/suggest.h"
#include "mesh/groups.h"
#include "model/sampling/batch.h"

namespace lobatto {

std::string describe_point(const Mesh& mesh, const Point& at) {
  std::string text = "(";
  for (int i = 0; i < mesh.space_dimension; ++i) text += fmt::format("{}{:.9g}", i == 0 ? "" : ", ", at[i]);
  return text + ")";
}

std::string describe_cells(const Mesh& mesh, const std::function<bool(int block, int cell)>& wanted) {
  auto [lower, upper] = bounding_box(std::span<const Point>());
  std::int64_t count = 0;
  for (const Batch& batch : cell_batches(mesh, wanted)) {
    count += std::ssize(batch.cells);
    for (const int cell : batch.cells) {
      const BoundingBox box = bounding_box(batch.cell_block().coordinates_of(cell));
      for (int i = 0; i < 3; ++i) {
        lower[i] = std::min(lower[i], box.lower[i]);
        upper[i] = std::max(upper[i], box.upper[i]);
      }
    }
  }
  count = mesh.communicator.sum(count);
  mesh.communicator.reduce(std::span<double>(lower), MPI_MIN);
  mesh.communicator.reduce(std::span<double>(upper), MPI_MAX);

  std::vector<std::string> names;
  const auto is_wanted = [&](const Entity& member) { return !wanted || wanted(member.block, member.cell); };
  for (const Group& group : mesh.groups)
    if (group.dimension == mesh.dimension &&
        mesh.communicator.any(std::any_of(group.members.begin(), group.members.end(), is_wanted)))
      names.push_back(label_of(group));
  return fmt::format("{} {} between {} and {}{}", count, count == 1 ? "cell" : "cells", describe_point(mesh, lower),
                     describe_point(mesh, upper), names.empty() ? "" : ", in " + listed(names));
}

}  // namespace lobatto
