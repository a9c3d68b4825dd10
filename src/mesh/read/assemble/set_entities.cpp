#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "mesh/read/assemble/set_in_cells.h"

namespace lobatto::slices {
namespace {

/// Why a node set has more than one meaning.
enum class Ambiguity { none, thin_body, thin_layer, curve_or_faces };

GroupFault fault_of(Ambiguity ambiguity, const std::string& name) {
  if (ambiguity == Ambiguity::none) return {};
  constexpr std::string_view meanings[] = {
      "", "where the body is one cell thick, it may mean two opposite sides, the faces between them too, or the cells",
      "it has all the nodes of some cells but none inside them, so it may mean those cells or only some of their faces",
      "it may mean a curve, or also the triangles in that curve's corners"};
  return {fmt::format("the node set {} is ambiguous: {}", in_quotes(name), meanings[static_cast<int>(ambiguity)]),
          "Name a side set (*SURFACE) or an element set instead, or give each side or edge a node set of its own."};
}

/// Finds the fewest entities that have all of a set's nodes and no others. An entity is "whole" if the set has all its
/// nodes, and a node is "covered" once a group has an entity with it. Everything here is collective.
class NodeSetReading {
 public:
  NodeSetReading(const Mesh& mesh, const DistributedTopology& topology, std::span<const Entity> outer_faces,
                 std::span<const CellInSet> cells, const Group* source)
      : mesh_(mesh), topology_(topology), outer_faces_(outer_faces), cells_(cells), covered_(cells.size()) {
    const bool is_of_cells = source != nullptr && all_are_whole(source->members);
    const bool has_outer_faces = add_outer_faces(is_of_cells);
    if (is_of_cells) hold(mesh.dimension, source->members, true);
    add_cells(is_of_cells);
    if (!has_outer_faces) add_first_group();
    for (int dimension = mesh.dimension - 1; dimension >= 0; --dimension) add_the_rest(dimension);
    if (has_outer_faces) check_corner_triangles();
    add_middles();
  }

  std::vector<Group> take_groups(const std::string& name) {
    for (Group& group : groups_) group.fault = fault_of(ambiguity_, name);
    return std::move(groups_);
  }

 private:
  const EntitySlots& slots_of(std::size_t cell) const {
    return EntitySlots::of(mesh_.blocks[cells_[cell].block].shape);
  }
  bool is_quadratic(std::size_t cell) const { return cells_[cell].is_quadratic; }
  bool is_whole(std::size_t cell) const { return (cells_[cell].whole & slots_of(cell).all_of(mesh_.dimension)) != 0; }
  bool any(bool condition) const { return mesh_.communicator.any(condition); }

  std::size_t index_of(const Entity& entity) const { return index_among(cells_, entity); }

  bool all_are_whole(const std::vector<Entity>& members) const {
    return mesh_.communicator.all(std::all_of(members.begin(), members.end(), [&](const Entity& member) {
      const std::size_t at = index_of(member);
      return at < cells_.size() && cells_[at].block == member.block && cells_[at].cell == member.cell && is_whole(at);
    }));
  }

  /// The entities of each cell for which `accept(cell, bit, closure)` holds.
  template <class Accept>
  std::vector<Entity> entities(int dimension, const Accept& accept) const {
    std::vector<Entity> found;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      const EntitySlots& slots = slots_of(cell);
      for (int index = 0; index < slots.count(dimension); ++index)
        if (accept(cell, slots.bit(dimension, index), slots.closure(dimension, index)))
          found.push_back({cells_[cell].block, cells_[cell].cell, index});
    }
    return found;
  }

  std::vector<Entity> whole_entities(int dimension) const {
    return entities(dimension,
                    [&](std::size_t cell, EntityBits bit, EntityBits) { return (cells_[cell].whole & bit) != 0; });
  }

  /// The whole entities with a node that is not covered yet.
  std::vector<Entity> uncovered_entities(int dimension) const {
    return entities(dimension, [&](std::size_t cell, EntityBits bit, EntityBits closure) {
      const EntityBits with_nodes = slots_of(cell).all_of(0) | (is_quadratic(cell) ? slots_of(cell).all_of(1) : 0);
      return (cells_[cell].whole & bit) != 0 && (closure & with_nodes & ~covered_[cell]) != 0;
    });
  }

  /// Sets the bit of a whole vertex or edge in all its cells, on all ranks, if it is set in any of them.
  void share(int dimension, std::vector<EntityBits>& bits) const {
    struct Mark {
      GlobalName name;
      std::size_t cell;
      EntityBits bit;
      bool is_set;
    };
    std::vector<Mark> marks;
    for (const Entity& entity : whole_entities(dimension)) {
      const std::size_t cell = index_of(entity);
      const EntityBits bit = slots_of(cell).bit(dimension, entity.index);
      marks.push_back({sorted_name(global_corners(mesh_, dimension, entity)), cell, bit, (bits[cell] & bit) != 0});
    }
    const auto settle = [](std::span<Mark* const> there) {
      if (std::any_of(there.begin(), there.end(), [](const Mark* mark) { return mark->is_set; }))
        for (Mark* mark : there) mark->is_set = true;
    };
    for (const Mark& mark : meet_by_name(mesh_.communicator, marks, settle))
      if (mark.is_set) bits[mark.cell] |= mark.bit;
  }

  /// Marks the nodes of these entities as covered, in all the cells that have them.
  void cover(int dimension, const std::vector<Entity>& members) {
    for (const Entity& member : members) {
      const std::size_t cell = index_of(member);
      covered_[cell] |= slots_of(cell).closure(dimension, member.index);
    }
    for (int lower = 0; lower < std::min(mesh_.dimension, 2); ++lower)
      if (any(!uncovered_entities(lower).empty())) share(lower, covered_);
  }

  /// Adds a group unless it is empty on all ranks, and returns whether it did.
  bool add_group(int dimension, std::vector<Entity> members, bool is_extra) {
    if (!any(!members.empty())) return false;
    Group& group = groups_.emplace_back();
    group.dimension = dimension;
    group.members = std::move(members);
    group.origin.is_extra = is_extra;
    return true;
  }

  bool hold(int dimension, const std::vector<Entity>& members, bool is_extra) {
    if (!add_group(dimension, each_once(members, dimension), is_extra)) return false;
    groups_.back().has_inner_faces = dimension == mesh_.dimension - 1;
    cover(dimension, members);
    return true;
  }

  /// `found` lists an entity once for each of its cells. This keeps only the first cell's entry.
  std::vector<Entity> each_once(const std::vector<Entity>& found, int dimension) const {
    if (dimension == mesh_.dimension) return found;
    std::vector<GlobalName> names(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) names[i] = global_corners(mesh_, dimension, found[i]);
    std::vector<Entity> kept;
    int last = -1;
    for (const IncidentCell& incident : topology_.find(dimension, names))
      if (std::exchange(last, incident.question) != incident.question && incident.rank == mesh_.communicator.rank() &&
          incident.entity == found[incident.question])
        kept.push_back(incident.entity);
    return kept;
  }

  bool add_outer_faces(bool is_of_cells) {
    std::vector<Entity> faces = whole_entities(mesh_.dimension - 1);
    std::erase_if(
        faces, [&](const Entity& face) { return !std::binary_search(outer_faces_.begin(), outer_faces_.end(), face); });
    if (!any(!faces.empty())) return false;
    const bool is_whole_boundary = !any(faces.size() < outer_faces_.size());
    if (!is_whole_boundary) {
      FacesOfSet sifted = sift_faces(mesh_, cells_, faces);
      faces = std::move(sifted.faces);
      if (sifted.is_ambiguous && !is_of_cells) ambiguity_ = Ambiguity::thin_body;
    }
    cover(mesh_.dimension - 1, faces);
    return add_group(mesh_.dimension - 1, std::move(faces), false);
  }

  /// A node in the interior of a region of whole cells shows that the set means the region, and not only its surface.
  bool has_node_inside(const std::vector<Entity>& uncovered_cells) const {
    std::vector<EntityBits> on_boundary = covered_;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
      if (!is_whole(cell)) on_boundary[cell] |= cells_[cell].whole;
    share(0, on_boundary);
    return any(std::any_of(uncovered_cells.begin(), uncovered_cells.end(), [&](const Entity& entity) {
      const std::size_t cell = index_of(entity);
      return is_quadratic(cell) || mesh_.dimension == 1 || (slots_of(cell).all_of(0) & ~on_boundary[cell]) != 0;
    }));
  }

  void add_cells(bool is_of_cells) {
    const std::vector<Entity> whole = whole_entities(mesh_.dimension);
    const std::vector<Entity> uncovered = uncovered_entities(mesh_.dimension);
    if (any(!uncovered.empty())) {
      ambiguity_ = has_node_inside(uncovered) ? Ambiguity::none : Ambiguity::thin_layer;
      hold(mesh_.dimension, whole, true);
    } else if (!is_of_cells && mesh_.dimension > 1 && !any(std::ssize(whole) < local_cell_count(mesh_))) {
      ambiguity_ = Ambiguity::thin_body;
    }
  }

  /// If the set has no outer faces, a load acts on its whole entities of the highest dimension below the cells'. That
  /// group comes first, even if a group of cells covers its nodes too.
  void add_first_group() {
    for (int dimension = mesh_.dimension - 1; dimension >= 0; --dimension) {
      if (!hold(dimension, whole_entities(dimension), false)) continue;
      std::rotate(groups_.begin(), groups_.end() - 1, groups_.end());
      return;
    }
  }

  void add_the_rest(int dimension) {
    if (const std::vector<Entity> uncovered = uncovered_entities(dimension); any(!uncovered.empty()))
      hold(dimension, uncovered, true);
  }

  /// The nodes of a curve that turns a corner are also those of a linear triangle there.
  void check_corner_triangles() {
    if (mesh_.dimension < 3 || groups_.size() < 2 || groups_[1].dimension != 1) return;
    const std::vector<Entity>& faces = groups_[0].members;
    const bool are_triangles = !any(std::any_of(faces.begin(), faces.end(), [&](const Entity& face) {
      return sub_entity(mesh_, 2, face).shape != Shape::triangle || is_quadratic(index_of(face));
    }));
    const std::int64_t surplus =
        mesh_.communicator.sum<std::int64_t>(std::ssize(groups_[1].members) - std::ssize(faces));
    if (are_triangles && surplus >= 0) ambiguity_ = Ambiguity::curve_or_faces;
  }

  void add_middles() {
    if (!any(std::any_of(cells_.begin(), cells_.end(), [](const CellInSet& cell) { return cell.middles != 0; })))
      return;
    for (int dimension = 1; dimension <= mesh_.dimension; ++dimension) {
      const auto has_middle = [&](std::size_t cell, EntityBits bit, EntityBits) {
        return (cells_[cell].middles & bit) != 0;
      };
      if (add_group(dimension, each_once(entities(dimension, has_middle), dimension), true))
        groups_.back().origin.holds_middles = true;
    }
  }

  const Mesh& mesh_;
  const DistributedTopology& topology_;
  std::span<const Entity> outer_faces_;
  std::span<const CellInSet> cells_;
  std::vector<EntityBits> covered_;  ///< [cell]: the entities whose nodes are covered so far
  std::vector<Group> groups_;
  Ambiguity ambiguity_ = Ambiguity::none;
};

}  // namespace

std::vector<Group> groups_of_set(const Mesh& mesh, const DistributedTopology& topology,
                                 std::span<const Entity> outer_faces, std::span<const CellInSet> cells,
                                 const Group* source, const std::string& name) {
  return NodeSetReading(mesh, topology, outer_faces, cells, source).take_groups(name);
}

}  // namespace lobatto::slices
