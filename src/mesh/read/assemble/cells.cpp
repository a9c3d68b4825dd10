#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/election.h"
#include "base/large_vector.h"
#include "mesh/footprint.h"
#include "mesh/read/assemble/steps.h"
#include "mesh/read/element_kind.h"

namespace lobatto::slices {
namespace {

class CellMaker {
 public:
  CellMaker(MeshSlice& slice, const NodeDirectory& directory, double scale, const Communicator& communicator)
      : slice_(&slice) {
    Mesh& mesh = cells_.mesh;
    mesh.communicator = communicator;
    mesh.source = {slice.file};
    mesh.groups = empty_groups(slice, communicator);
    for (MeshSlice::Elements& elements : slice.elements)
      if (!elements.numbers.empty()) lists_.push_back({&elements, gmsh::element_kind(elements.type).value()});
    add_blocks();
    fetch_nodes(directory);
    find_space_dimension();
    std::fill_n(factors_.begin(), mesh.space_dimension, scale);
    cells_.by_dimension.resize(mesh.dimension);
    vertex_of_node_.assign(nodes_.size(), -1);
    communicator.together([&] {
      for (const List& list : lists_) list.dimension() == mesh.dimension ? add_cells(list) : add_grouped(list);
    });
    first_error_.raise(communicator);
    slice.elements.clear();
  }

  Cells take() { return std::move(cells_); }

 private:
  /// After fetch_nodes(), its elements' nodes are indices into `nodes_`.
  struct List {
    MeshSlice::Elements* elements;
    gmsh::ElementKind kind;

    int dimension() const { return dimension_of(kind.shape); }
    std::size_t size() const { return elements->numbers.size(); }
    const std::int64_t* nodes_of(std::size_t element) const { return &elements->nodes[element * kind.nodes.size()]; }
  };

  /// One for each shape and order that any rank has in the highest dimension.
  void add_blocks() {
    Mesh& mesh = cells_.mesh;
    std::vector<std::int64_t> types;
    types.reserve(lists_.size());
    for (const List& list : lists_) types.push_back(list.kind.type);
    std::set<std::pair<Shape, int>> kinds;
    for (const std::int64_t type : distinct_numbers(mesh.communicator, types)) {
      const gmsh::ElementKind kind = gmsh::element_kind(static_cast<int>(type)).value();
      kinds.emplace(kind.shape, kind.order);
      mesh.dimension = std::max(mesh.dimension, dimension_of(kind.shape));
    }
    if (mesh.dimension == 0)
      throw input_error(mesh.source, "the mesh has no cells",
                        "Mesh the geometry (gmsh -3), and put its cells in a physical group so that Gmsh saves them.");
    for (const auto& [shape, order] : kinds)
      if (dimension_of(shape) == mesh.dimension) mesh.blocks.push_back({shape, order, 0, 0, {}, {}, {}, {}});
    Footprint footprint;
    for (const List& list : lists_)
      if (list.dimension() == mesh.dimension)
        footprint.add(list.kind.shape, list.kind.order, static_cast<double>(list.size()));
    mesh.communicator.together(
        [&] { footprint.require_room(mesh.source, "Use more ranks and nodes, or save a coarser mesh."); });
  }

  /// The cells' nodes come first.
  void fetch_nodes(const NodeDirectory& directory) {
    NumberIndex index = directory.blank_index();
    for (const bool of_cells : {true, false}) {
      for (const List& list : lists_)
        if ((list.dimension() == cells_.mesh.dimension) == of_cells)
          for (std::int64_t& node : list.elements->nodes) node = index.add(node);
      if (of_cells) cell_nodes_ = index.numbers().size();
    }
    node_numbers_ = index.numbers();
    nodes_ = directory.find(node_numbers_);
    const bool lacks_some = std::ranges::any_of(nodes_, [](const Node& node) { return node.id < 0; });
    for (const List& list : lists_) {
      const std::vector<std::int64_t>& nodes = list.elements->nodes;
      for (std::size_t entry = 0; lacks_some && entry < nodes.size(); ++entry)
        if (nodes_[nodes[entry]].id < 0)
          note_fault(list, entry / list.kind.nodes.size(), "element {} has node {}, which the file lacks", nodes[entry],
                     "Save the mesh again from the program that made it.");
    }
    first_error_.raise(cells_.mesh.communicator);
  }

  /// `cause` is a format string that takes the numbers of the element and of the node.
  void note_fault(const List& list, std::size_t element, std::string_view cause, std::int64_t node,
                  std::string_view remedy) {
    const std::int64_t number = list.elements->numbers[element];
    first_error_.note(number, [&] {
      return input_error({slice_->file, list.elements->lines[element]},
                         fmt::format(fmt::runtime(cause), number, node_numbers_[node]), remedy);
    });
  }

  /// Unused nodes and stray elements must not give a flat mesh a third dimension.
  void find_space_dimension() {
    const BoundingBox box = bounds_of(std::span(nodes_).first(cell_nodes_), cells_.mesh.communicator);
    const Point sides = difference(box.upper, box.lower);
    const auto is_constant = [&](int axis) {
      return sides[axis] <= 1e-12 * std::max({sides[0], sides[1], sides[2]}) + 1e-15 * std::abs(box.lower[axis]);
    };
    int& space = cells_.mesh.space_dimension;
    for (space = 3; space > cells_.mesh.dimension && is_constant(space - 1);) --space;
    for (int axis = space; axis < 3; ++axis)
      if (std::abs(box.lower[axis]) > 1e-9 * std::hypot(sides[0], sides[1]))
        cells_.dropped_coordinates[axis] = box.lower[axis];
  }

  void add_cells(const List& list) {
    Mesh& mesh = cells_.mesh;
    const auto block = std::find_if(mesh.blocks.begin(), mesh.blocks.end(), [&](const CellBlock& candidate) {
      return candidate.shape == list.kind.shape && candidate.order == list.kind.order;
    });
    const MeshSlice::Elements& elements = *list.elements;
    block->source_ids.insert(block->source_ids.end(), elements.numbers.begin(), elements.numbers.end());
    block->source_lines.insert(block->source_lines.end(), elements.lines.begin(), elements.lines.end());
    add_coordinates(*block, list);
    block->vertices.reserve(block->source_ids.size() * list.kind.vertices.size());
    std::vector<int> groups;
    for (std::size_t element = 0; element < list.size(); ++element, ++block->count) {
      add_vertices(*block, list, element);
      if (element == 0 || elements.labels[element] != elements.labels[element - 1])
        groups = groups_with({mesh.dimension, elements.labels[element]}, *slice_, mesh);
      for (const int group : groups)
        mesh.groups[group].members.push_back({static_cast<int>(block - mesh.blocks.begin()), block->count, 0});
    }
  }

  void add_coordinates(CellBlock& block, const List& list) const {
    const Interpolation conversion = to_lagrange_nodes(list.kind);
    const std::size_t first = block.coordinates.size(), count = first + list.size() * conversion.size();
    if (first == 0) block.coordinates = unfilled_vector<Point>(count);
    block.coordinates.resize(count);
    for_each_range(static_cast<std::int64_t>(list.size()), 2048, [&](std::int64_t begin, std::int64_t end) {
      std::vector<Point> given(list.kind.nodes.size());
      for (std::int64_t element = begin; element < end; ++element) {
        const std::int64_t* nodes = list.nodes_of(element);
        for (std::size_t node = 0; node < given.size(); ++node)
          for (int axis = 0; axis < 3; ++axis) given[node][axis] = factors_[axis] * nodes_[nodes[node]].point[axis];
        conversion.apply(given, &block.coordinates[first + element * conversion.size()]);
      }
    });
  }

  void add_vertices(CellBlock& block, const List& list, std::size_t element) {
    const std::int64_t* nodes = list.nodes_of(element);
    std::vector<std::int64_t>& global_vertices = cells_.mesh.global_vertices;
    for (const int corner : list.kind.vertices) {
      if (std::find(nodes, nodes + corner, nodes[corner]) != nodes + corner)
        note_fault(list, element, "element {} is degenerate: it has node {} twice", nodes[corner],
                   "Write a collapsed cell as the triangle, tetrahedron, prism or pyramid that it is.");
      std::int32_t& vertex = vertex_of_node_[nodes[corner]];
      if (vertex < 0) {
        vertex = static_cast<std::int32_t>(global_vertices.size());
        global_vertices.push_back(nodes_[nodes[corner]].id);
      }
      block.vertices.push_back(vertex);
    }
  }

  void add_grouped(const List& list) {
    GroupedElements& grouped = cells_.by_dimension[list.dimension()];
    for (std::size_t element = 0; element < list.size(); ++element) {
      const int label = list.elements->labels[element];
      const auto tags = slice_->group_tags.find({list.dimension(), label});
      if (tags == slice_->group_tags.end() || tags->second.empty()) continue;
      GlobalName& corners = grouped.corners.emplace_back(GlobalName{-1, -1, -1, -1});
      for (std::size_t i = 0; i < list.kind.vertices.size(); ++i) corners[i] = nodes_[list.nodes_of(element)[i]].id;
      grouped.labels.push_back(label);
    }
  }

  const MeshSlice* slice_;
  std::vector<List> lists_;
  std::vector<Node> nodes_;                   ///< those of this rank's elements
  std::vector<std::int64_t> node_numbers_;    ///< [node]
  std::vector<std::int32_t> vertex_of_node_;  ///< -1 until a cell has it as a vertex
  std::size_t cell_nodes_ = 0;
  Point factors_{};  ///< the scale, and 0 for coordinates beyond the space's dimension
  FirstError first_error_;
  Cells cells_;
};

}  // namespace

Cells make_cells(MeshSlice& slice, const NodeDirectory& nodes, double scale, const Communicator& communicator) {
  return CellMaker(slice, nodes, scale, communicator).take();
}

}  // namespace lobatto::slices
