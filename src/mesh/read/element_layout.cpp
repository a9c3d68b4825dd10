#include "mesh/read/element_layout.h"

#include <algorithm>
#include <string>

#include "base/text.h"
#include "mesh/geometry/vectors.h"
#include "mesh/read/element_kind.h"

namespace lobatto::foreign {
namespace {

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
  const std::vector<std::string> node_names = split(nodes, ' ');
  for (int type = 1; type <= last_quadratic_type && count <= node_names.size(); ++type) {
    const gmsh::ElementKind kind = gmsh::element_kind(type).value();
    if (kind.shape != shape || kind.nodes.size() != count) continue;
    ElementLayout layout;
    layout.shape_ = shape;
    layout.order_ = kind.order;
    layout.type_ = type;
    layout.to_file_.resize(count);
    for (std::size_t node = 0; node < count; ++node)
      layout.to_file_.at(node_between(kind, node_names[node])) = static_cast<int>(node);
    for (const std::string& side : sides.empty() ? std::vector<std::string>() : split(sides, ' ')) {
      std::vector<int>& vertices = layout.sides_.emplace_back();
      for (const char vertex : side) vertices.push_back(vertex - '1');
    }
    return layout;
  }
  return std::nullopt;
}

const std::optional<CollapsedElement>& ElementLayout::collapsed(std::span<const std::int64_t> nodes) const {
  static const std::optional<CollapsedElement> intact;
  std::array<int, 8> first_alike{};
  bool repeats = false;
  const auto vertices = static_cast<int>(reference_cell(shape_).vertices.size());
  for (int vertex = 0; vertex < vertices; ++vertex) {
    while (nodes[to_file_[first_alike[vertex]]] != nodes[to_file_[vertex]]) ++first_alike[vertex];
    repeats = repeats || first_alike[vertex] != vertex;
  }
  if (!repeats) return intact;
  const auto [entry, is_new] = collapses_.try_emplace(first_alike);
  if (is_new) entry->second = collapse(type_, std::span(first_alike).first(vertices));
  return entry->second;
}

void ElementLayout::add_element(std::span<const std::int64_t> nodes, const Mark& mark, MeshSlice& slice) const {
  if (const std::optional<CollapsedElement>& simpler = collapsed(nodes)) {
    MeshSlice::Elements& elements = start_element(simpler->type, mark, slice);
    for (const int node : simpler->nodes) elements.nodes.push_back(nodes[to_file_[node]]);
    return;
  }
  MeshSlice::Elements& elements = start_element(type_, mark, slice);
  for (const int node : to_file_) elements.nodes.push_back(nodes[node]);
}

std::vector<std::int64_t> ElementLayout::corners_of_side(std::span<const std::int64_t> nodes, int side) const {
  std::vector<std::int64_t> corners;
  for (const int vertex : sides_.at(side - 1))
    if (const std::int64_t node = nodes[to_file_[vertex]];
        std::find(corners.begin(), corners.end(), node) == corners.end())
      corners.push_back(node);
  return corners;
}

void ElementLayout::add_side(std::span<const std::int64_t> nodes, int side, const Mark& mark, MeshSlice& slice) const {
  constexpr int type_by_corners[] = {0, 15, 1, 2, 3};
  const std::vector<std::int64_t> corners = corners_of_side(nodes, side);
  if (std::ssize(corners) < dimension()) return;
  MeshSlice::Elements& elements = start_element(type_by_corners[corners.size()], mark, slice);
  elements.nodes.insert(elements.nodes.end(), corners.begin(), corners.end());
}

}  // namespace lobatto::foreign
