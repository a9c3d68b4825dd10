#include "mesh/adapt/halving/closure.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/exchange.h"
#include "mesh/hanging.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto::halving {
namespace {

/// Says that a cell has an edge or face, or that a member of a group does which is named through that cell.
struct Report {
  static constexpr int no_group = -1;

  GlobalName name{};  ///< sorted
  int group = no_group;
  int rank = 0;
  Entity cell;
  bool is_marked = false;
  bool was_divided = false;
};

/// Whether the marks would leave an entity divided, with other groups on its fine side than on its coarse one.
/// `reports` are all of that entity, by group.
bool parts_groups(std::span<const Report> reports) {
  const bool was_divided = reports.front().was_divided;
  for (auto first = reports.begin(); first != reports.end();) {
    const auto end = std::find_if(first, reports.end(), [&](const Report& one) { return one.group != first->group; });
    const auto marked = std::count_if(first, end, [](const Report& one) { return one.is_marked; });
    const bool is_on_both_sides = marked < end - first && (marked > 0 || was_divided);
    if (!is_on_both_sides) return first->group != Report::no_group;
    first = end;
  }
  return false;
}

class Closure {
 public:
  Closure(const Mesh& mesh, CellTable& halvings) : mesh_(&mesh), halvings_(&halvings), directory_(mesh) {}

  /// Marks the cells on which a vertex of a marked one hangs. Returns whether any mark is new.
  bool mark_masters() {
    if (!mesh_->hanging) return false;
    const std::vector<char> around = marks_around_vertices();
    Mail<Entity> masters;
    for (const HangingVertex& one : mesh_->hanging->vertices)
      if ((around[one.vertex] & marked) != 0) masters[one.rank].push_back(one.master);
    return mark(std::move(masters));
  }

  /// Marks all cells around each entity of this dimension that would part groups. Returns whether any mark is new.
  bool mark_across_groups(int dimension) {
    std::vector<Report> reports = deliver(mesh_->communicator, reports_on_front(dimension));
    std::ranges::sort(reports, {}, [](const Report& report) { return std::tie(report.name, report.group); });
    Mail<Entity> cells;
    for (auto first = reports.begin(); first != reports.end();) {
      const auto end = std::find_if(first, reports.end(), [&](const Report& one) { return one.name != first->name; });
      if (parts_groups({first, end}))
        for (const Report& report : std::span(first, end)) cells[report.rank].push_back(report.cell);
      first = end;
    }
    return mark(std::move(cells));
  }

 private:
  static constexpr char marked = 1, unmarked = 2;

  bool is_marked(const Entity& cell) const { return (*halvings_)[cell.block][cell.cell] > 0; }

  bool mark(Mail<Entity> cells) {
    bool is_new = false;
    for (const Entity& cell : deliver(mesh_->communicator, std::move(cells))) {
      if (is_marked(cell)) continue;
      (*halvings_)[cell.block][cell.cell] = 1;
      is_new = true;
    }
    return mesh_->communicator.any(is_new);
  }

  /// [vertex]: the kinds of this rank's cells that have it.
  std::vector<char> marks_around_vertices() const {
    std::vector<char> around(mesh_->global_vertices.size());
    for (int block = 0; block < std::ssize(mesh_->blocks); ++block)
      for (int cell = 0; cell < mesh_->blocks[block].count; ++cell)
        for (const std::int32_t vertex : mesh_->blocks[block].vertices_of(cell))
          around[vertex] |= is_marked({block, cell}) ? marked : unmarked;
    return around;
  }

  /// Of the entities that both marked and unmarked cells may have. Those of one entity go to the same rank.
  Mail<Report> reports_on_front(int dimension) const {
    const std::vector<char> around = marks_around_vertices();
    Mail<Report> reports;
    const auto report = [&](int group, int member_dimension, const Entity& member) {
      const CellBlock& block = mesh_->blocks[member.block];
      const ReferenceCell& reference = reference_cell(block.shape);
      unsigned on_front = 0;  // a bit for each of the member's vertices that is
      for (const int corner : reference.entities[member_dimension][member.index].vertices)
        if (const int vertex = block.vertices_of(member.cell)[corner];
            around[vertex] == (marked | unmarked) || directory_.is_shared(vertex))
          on_front |= 1U << corner;
      const auto is_on_front = [&](int corner) { return (on_front >> corner & 1U) != 0; };
      for (int index = 0; on_front != 0 && index < std::ssize(reference.entities[dimension]); ++index)
        if (std::ranges::all_of(reference.entities[dimension][index].vertices, is_on_front))
          add_report(group, dimension, {member.block, member.cell, index}, reports);
    };
    for (int block = 0; block < std::ssize(mesh_->blocks); ++block)
      for (int cell = 0; cell < mesh_->blocks[block].count; ++cell)
        report(Report::no_group, mesh_->dimension, {block, cell});
    for (int group = 0; group < std::ssize(mesh_->groups); ++group)
      for (const Entity& member : mesh_->groups[group].members) report(group, mesh_->groups[group].dimension, member);
    return reports;
  }

  void add_report(int group, int dimension, const Entity& entity, Mail<Report>& reports) const {
    const GlobalName name = sorted_name(global_corners(*mesh_, dimension, entity));
    const bool was_divided = mesh_->hanging && mesh_->hanging->find_divided(dimension, entity) != nullptr;
    reports[home_rank(name[0], mesh_->communicator)].push_back(
        {name, group, mesh_->communicator.rank(), entity, is_marked(entity), was_divided});
  }

  const Mesh* mesh_;
  CellTable* halvings_;
  VertexDirectory directory_;
};

}  // namespace

void close_marks(const Mesh& mesh, CellTable& halvings) {
  if (mesh.dimension == 1) return;
  Closure closure(mesh, halvings);
  // Edges wait until the faces are settled. Before that, their verdict could depend on which of its two cells an inner
  // face is named through, and that depends on the partition.
  while (closure.mark_masters() || closure.mark_across_groups(mesh.dimension - 1) ||
         (mesh.dimension == 3 && closure.mark_across_groups(1))) {
  }
}

}  // namespace lobatto::halving
