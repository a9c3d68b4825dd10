#include "physics/solid/connections/reactions.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "mesh/groups.h"
#include "model/sampling/named_groups.h"
#include "physics/solid/connections/connections.h"

namespace lobatto {

void ConnectedReactions::restrain(const std::shared_ptr<const Space>& space) {
  if (std::exchange(space_, space) == space) return;
  links_ = supports_ = supported_nodes(*model_, *space);
  connect_nodes(*model_, *space, links_);
  std::erase_if(links_, [](const Restraint& restraint) { return restraint.entry != Restraint::of_link; });
}

SparseVector ConnectedReactions::of_supports(const Solution& solution) {
  const Connections& connections = *model_->connections;
  SparseVector forces = solution.reactions;
  if (connections.is_empty()) return forces;
  restrain(solution.space);
  const int n = model_->dimension();
  for (const Restraint& link : links_) {
    const double force = dot(link.dual, forces.vector_at(link.node, n));
    const auto first = std::ranges::lower_bound(forces.entries, link.node * n) - forces.entries.begin();
    for (int i = 0; i < n; ++i) forces.values[first + i] -= force * link.direction[i];
  }
  if (connections.cycle) share_cyclic_reactions(*connections.cycle, *space_, supports_, forces);
  return forces;
}

std::vector<PlaneCouple> ConnectedReactions::couples(const Solution& solution) {
  std::vector<PlaneCouple> all;
  if (model_->connections->rigid_faces.empty()) return all;
  restrain(solution.space);
  const ConnectedNodes nodes(*space_, supports_);
  for (const RigidFace& face : model_->connections->rigid_faces)
    std::ranges::copy(plane_couples(face, *model_, nodes, solution.reactions), std::back_inserter(all));
  return all;
}

std::vector<double> ConnectedReactions::of_bolts(const Solution& solution) {
  restrain(solution.space);
  std::vector<double> forces(model_->connections->bolts.size());
  for (const Restraint& lock : links_)
    if (lock.bolt >= 0 && lock.node < space_->owned_count)
      forces[lock.bolt] = -dot(lock.dual, solution.reactions.vector_at(lock.node, model_->dimension()));
  model_->mesh->communicator.reduce(std::span(forces), MPI_SUM);
  return forces;
}

std::function<ReportValue(const Solution&)> bind_bolt_force(const ReportEntry& entry, const SolidModel& model) {
  const Mesh& mesh = *model.mesh;
  const std::vector<Entity> faces =
      members_of(named_groups(mesh, entry.groups, mesh.dimension - 1, mesh.dimension - 1));
  std::vector<int> is_named;
  Index others = std::ssize(faces);
  for (const Bolt& bolt : model.connections->bolts) {
    const auto named =
        std::ranges::count_if(bolt.faces, [&](const Entity& face) { return std::ranges::binary_search(faces, face); });
    is_named.push_back(named > 0 ? 1 : 0);
    others -= named;
  }
  mesh.communicator.reduce(std::span(is_named), MPI_MAX);
  if (mesh.communicator.any(others > 0))
    throw input_error(entry.place, fmt::format("{} names faces that have no preload", in_quotes(entry.name)),
                      "Name the cut of a bolt. For a bolt that is not tightened, give it `preload: 0`.");
  return
      [name = entry.name, is_named, reactions = std::make_shared<ConnectedReactions>(model)](const Solution& solution) {
        const std::vector<double> forces = reactions->of_bolts(solution);
        const double sum = std::inner_product(is_named.begin(), is_named.end(), forces.begin(), 0.0);
        return ReportValue{.name = name, .values = {sum}, .is_list = false, .at = {}};
      };
}

}  // namespace lobatto
