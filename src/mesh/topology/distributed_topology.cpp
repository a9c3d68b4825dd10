#include "mesh/topology/distributed_topology.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/large_vector.h"

namespace lobatto {

GlobalName global_corners(const Mesh& mesh, int dimension, const Entity& entity) {
  const Corners corners = corners_of(mesh, dimension, entity);
  GlobalName name;
  std::transform(corners.begin(), corners.end(), name.begin(),
                 [&](std::int32_t corner) { return corner == no_corner ? -1 : mesh.global_vertices[corner]; });
  return name;
}

GlobalName sorted_name(GlobalName name) {
  std::sort(name.begin(), name.end(), [](std::uint64_t a, std::uint64_t b) { return a < b; });
  return name;
}

DistributedTopology::DistributedTopology(const Mesh& mesh)
    : mesh_(&mesh), directory_(mesh), local_(mesh), vertices_(8 * mesh.global_vertices.size()) {
  for (const std::int64_t vertex : mesh.global_vertices) vertices_.add(vertex);
  std::int64_t count = 0;
  for (const CellBlock& block : mesh.blocks) {
    first_cells_.push_back(count);
    count += block.count;
  }
  const std::int64_t first = mesh.communicator.offset(count);
  for (std::int64_t& cell : first_cells_) cell += first;
}

IncidentCell DistributedTopology::incident_cell(int dimension, const Entity& entity) const {
  const CellBlock& block = mesh_->blocks[entity.block];
  return {global_corners(*mesh_, dimension, entity),
          entity,
          mesh_->communicator.rank(),
          first_cells_[entity.block] + entity.cell,
          block.source_ids[entity.cell],
          block.source_lines[entity.cell]};
}

std::vector<Entity> DistributedTopology::find_here(int dimension, const GlobalName& corners) const {
  Corners local = no_corners;
  for (int i = 0; i < 4 && corners[i] >= 0; ++i) {
    local[i] = local_vertex(corners[i]);
    if (local[i] < 0) return {};
  }
  return local_.find(dimension, local);
}

std::vector<IncidentCell> DistributedTopology::find(int dimension, const std::vector<GlobalName>& questions) const {
  struct Question {
    GlobalName corners;
    int rank, number;
  };
  std::vector<Question> asked;
  asked.reserve(questions.size());
  for (const GlobalName& corners : questions)
    asked.push_back({corners, mesh_->communicator.rank(), static_cast<int>(asked.size())});
  if (mesh_->communicator.size() > 1)
    asked = directory_.send_to_ranks_with(asked, [](const Question& question) { return question.corners[0]; });
  // Until it is sent, an answer names the rank that asked.
  std::vector<IncidentCell> incidents =
      collected<IncidentCell>(std::ssize(asked), 1024, [&](std::int64_t i, std::vector<IncidentCell>& list) {
        for (const Entity& entity : find_here(dimension, asked[i].corners)) {
          IncidentCell& answer = list.emplace_back(incident_cell(dimension, entity));
          answer.question = asked[i].number;
          answer.rank = asked[i].rank;
        }
      });
  if (mesh_->communicator.size() == 1) return incidents;
  Mail<IncidentCell> answers;
  for (const IncidentCell& answer : std::exchange(incidents, {}))
    answers[answer.rank].emplace_back(answer).rank = mesh_->communicator.rank();
  incidents = deliver(mesh_->communicator, std::move(answers));
  std::sort(incidents.begin(), incidents.end(), [](const IncidentCell& a, const IncidentCell& b) {
    return std::tie(a.question, a.entity.block, a.cell) < std::tie(b.question, b.entity.block, b.cell);
  });
  return incidents;
}

void DistributedTopology::for_each_face(const std::function<void(std::span<const IncidentCell>)>& visit,
                                        const Topology::FaceFilter& skip) const {
  const int dimension = mesh_->dimension - 1;
  const auto may_be_shared = [&](const Entity& face) {
    return mesh_->communicator.size() > 1 &&
           std::ranges::all_of(corners_of(*mesh_, dimension, face), [&](std::int32_t corner) {
             return corner == no_corner || directory_.is_shared(corner);
           });
  };
  Mail<IncidentCell> unsettled;  // faces that other ranks may have too
  std::vector<IncidentCell> incidents;
  const auto settle = [&](std::span<const Entity> sides) {
    incidents.clear();
    for (const Entity& side : sides) incidents.push_back(incident_cell(dimension, side));
    if (!may_be_shared(sides[0])) return visit(incidents);
    std::vector<IncidentCell>& list = unsettled[home_rank(sorted_name(incidents[0].corners)[0], mesh_->communicator)];
    list.insert(list.end(), incidents.begin(), incidents.end());
  };
  local_.for_each_face(
      settle, [&](const Entity& one, const Entity& other) { return skip && !may_be_shared(one) && skip(one, other); });

  const std::vector<IncidentCell> met = deliver(mesh_->communicator, std::move(unsettled));
  std::vector<std::pair<GlobalName, std::size_t>> order(met.size());
  for (std::size_t i = 0; i < met.size(); ++i) order[i] = {sorted_name(met[i].corners), i};
  std::sort(order.begin(), order.end());
  incidents.clear();
  for (std::size_t i = 0; i < order.size(); ++i) {
    incidents.push_back(met[order[i].second]);
    if (i + 1 < order.size() && order[i + 1].first == order[i].first) continue;
    visit(incidents);
    incidents.clear();
  }
}

}  // namespace lobatto
