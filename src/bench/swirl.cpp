#include "bench/swirl.h"

#include <algorithm>

#include "operators/edges/edge_fields.h"
#include "operators/operator.h"
#include "space/edge_space.h"

namespace lobatto {

Array<double> swirl_on(const std::shared_ptr<Dofs>& edges) {
  // Start at the lowest degree that contains the field. All its unknowns are plain integrals along straight lines.
  const Mesh& mesh = *edges->space().mesh;
  const int degree = std::min(edges->space().degree, is_tensor(mesh.blocks[0].shape) ? 2 : 1);
  const auto space = std::make_shared<const Space>(make_edge_space(mesh, degree));
  const Space nodes = make_space(mesh, degree);
  const std::vector<Point> positions = node_coordinates(nodes);
  const std::vector<int> ends = segment_ends(*space, nodes);
  std::vector<double> integrals;
  for (std::size_t end = 0; end < ends.size(); end += 2) {
    const Point& tail = positions[ends[end]];
    const Point& head = positions[ends[end + 1]];
    integrals.push_back(tail[0] * head[1] - tail[1] * head[0]);
  }
  const Transfer transfer = make_edge_transfer(std::make_shared<Dofs>(edges->backend(), space, 1), edges);
  Array<double> field(edges->device(), edges->size());
  Operator<double>(transfer.prolongation, Usage::once).apply(Array<double>(edges->device(), integrals), field);
  return field;
}

}  // namespace lobatto
