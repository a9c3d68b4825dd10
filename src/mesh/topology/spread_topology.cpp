#include "mesh/topology/spread_topology.h"

#include <algorithm>
#include <tuple>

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

SpreadTopology::SpreadTopology(const Mesh& mesh) : mesh_(&mesh), directory_(mesh), local_(mesh) {
  for (const std::int64_t vertex : mesh.global_vertices) vertices_.add(vertex);
  std::int64_t count = 0;
  for (const CellBlock& block : mesh.blocks) {
    first_cells_.push_back(count);
    count += block.count;
  }
  const std::int64_t first = mesh.communicator.offset(count);
  for (std::int64_t& cell : first_cells_) cell += first;
}

Holder SpreadTopology::holder_of(int dimension, const Entity& entity) const {
  const CellBlock& block = mesh_->blocks[entity.block];
  return {global_corners(*mesh_, dimension, entity),
          entity,
          mesh_->communicator.rank(),
          first_cells_[entity.block] + entity.cell,
          block.source_ids[entity.cell],
          block.source_lines[entity.cell]};
}

std::vector<Entity> SpreadTopology::find_here(int dimension, const GlobalName& corners) const {
  Corners local = no_corners;
  for (int i = 0; i < 4 && corners[i] >= 0; ++i) {
    local[i] = local_vertex(corners[i]);
    if (local[i] < 0) return {};
  }
  return local_.find(dimension, local);
}

std::vector<Holder> SpreadTopology::find(int dimension, const std::vector<GlobalName>& questions) const {
  struct Question {
    GlobalName corners;
    int rank, number;
  };
  std::vector<Question> asked;
  asked.reserve(questions.size());
  for (const GlobalName& corners : questions)
    asked.push_back({corners, mesh_->communicator.rank(), static_cast<int>(asked.size())});
  Mail<Holder> answers;
  for (const Question& question : directory_.send_to_holders(asked, [](const Question& q) { return q.corners[0]; }))
    for (const Entity& entity : find_here(dimension, question.corners))
      answers[question.rank].emplace_back(holder_of(dimension, entity)).question = question.number;
  std::vector<Holder> holders = deliver(mesh_->communicator, std::move(answers));
  std::sort(holders.begin(), holders.end(), [](const Holder& a, const Holder& b) {
    return std::tie(a.question, a.entity.block, a.cell) < std::tie(b.question, b.entity.block, b.cell);
  });
  return holders;
}

void SpreadTopology::for_each_face(const std::function<void(std::span<const Holder>)>& visit) const {
  const int dimension = mesh_->dimension - 1;
  const auto is_shared = [&](std::int32_t corner) { return corner == no_corner || directory_.is_shared(corner); };
  Mail<Holder> unsettled;  // faces that other ranks may have too
  std::vector<Holder> holders;
  local_.for_each_face([&](std::span<const Entity> sides) {
    holders.clear();
    for (const Entity& side : sides) holders.push_back(holder_of(dimension, side));
    const Corners corners = corners_of(*mesh_, dimension, sides[0]);
    if (!std::all_of(corners.begin(), corners.end(), is_shared)) return visit(holders);
    std::vector<Holder>& list = unsettled[home_rank(sorted_name(holders[0].corners)[0], mesh_->communicator)];
    list.insert(list.end(), holders.begin(), holders.end());
  });
  const std::vector<Holder> met = deliver(mesh_->communicator, std::move(unsettled));
  std::vector<std::pair<GlobalName, std::size_t>> order(met.size());
  for (std::size_t i = 0; i < met.size(); ++i) order[i] = {sorted_name(met[i].corners), i};
  std::sort(order.begin(), order.end());
  holders.clear();
  for (std::size_t i = 0; i < order.size(); ++i) {
    holders.push_back(met[order[i].second]);
    if (i + 1 < order.size() && order[i + 1].first == order[i].first) continue;
    visit(holders);
    holders.clear();
  }
}

}  // namespace lobatto
