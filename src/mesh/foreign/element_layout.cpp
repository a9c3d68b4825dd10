#include "mesh/foreign/element_layout.h"

#include <algorithm>
#include <string>

#include "base/text.h"
#include "mesh/gmsh/element_kind.h"
#include "mesh/vectors.h"

namespace lobatto::foreign {
namespace {

constexpr int last_quadratic_type = 19;

MeshSlice::Elements& start_element(int type, const ElementLayout::Mark& mark, MeshSlice& slice) {
  MeshSlice::Elements& elements = slice.elements_of(type);
  elements.numbers.push_back(mark.number);
  elements.lines.push_back(mark.line);
  elements.labels.push_back(mark.label);
  return elements;
}

/// -1 if the kind has no node there.
int node_between(const gmsh::ElementKind& kind, std::string_view vertices) {
  Point middle{};
  for (const char vertex : vertices)
    middle = plus_scaled(middle, 1 / static_cast<double>(vertices.size()), kind.nodes[vertex - '1']);
  const auto found = std::find(kind.nodes.begin(), kind.nodes.end(), middle);
  return found == kind.nodes.end() ? -1 : static_cast<int>(found - kind.nodes.begin());
}

}  // namespace

std::optional<ElementLayout> ElementLayout::of(Shape shape, std::string_view nodes, std::size_t count,
                                               std::string_view sides) {
  const std::vector<std::string> places = split(nodes, ' ');
  for (int type = 1; type <= last_quadratic_type && count <= places.size(); ++type) {
    const gmsh::ElementKind kind = gmsh::element_kind(type).value();
    if (kind.shape != shape || kind.nodes.size() != count) continue;
    ElementLayout layout;
    layout.shape_ = shape;
    layout.order_ = kind.order;
    layout.type_ = type;
    layout.to_file_.resize(count);
    for (std::size_t node = 0; node < count; ++node)
      layout.to_file_.at(node_between(kind, places[node])) = static_cast<int>(node);
    for (const std::string& side : sides.empty() ? std::vector<std::string>() : split(sides, ' ')) {
      std::vector<int>& vertices = layout.sides_.emplace_back();
      for (const char vertex : side) vertices.push_back(vertex - '1');
    }
    return layout;
  }
  return std::nullopt;
}

void ElementLayout::add_element(std::span<const std::int64_t> nodes, const Mark& mark, MeshSlice& slice) const {
  MeshSlice::Elements& elements = start_element(type_, mark, slice);
  for (const int node : to_file_) elements.nodes.push_back(nodes[node]);
}

std::vector<std::int64_t> ElementLayout::corners_of_side(std::span<const std::int64_t> nodes, int side) const {
  std::vector<std::int64_t> corners;
  for (const int vertex : sides_.at(side - 1)) corners.push_back(nodes[to_file_[vertex]]);
  return corners;
}

void ElementLayout::add_side(std::span<const std::int64_t> nodes, int side, const Mark& mark, MeshSlice& slice) const {
  constexpr int type_by_corners[] = {0, 15, 1, 2, 3};
  const std::vector<std::int64_t> corners = corners_of_side(nodes, side);
  MeshSlice::Elements& elements = start_element(type_by_corners[corners.size()], mark, slice);
  elements.nodes.insert(elements.nodes.end(), corners.begin(), corners.end());
}

}  // namespace lobatto::foreign
