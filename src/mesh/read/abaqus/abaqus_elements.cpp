#include "mesh/read/abaqus/abaqus_elements.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/suggest.h"
#include "base/text.h"

namespace lobatto::foreign {
namespace {

struct AbaqusShape {
  Shape shape;
  std::string_view nodes;
  std::string_view sides;
};

constexpr AbaqusShape abaqus_shapes[] = {
    {Shape::hexahedron, "1 2 3 4 5 6 7 8 12 23 34 41 56 67 78 85 15 26 37 48 12345678 1234 5678 1256 2367 3478 1458",
     "1234 5876 1562 2673 3784 4851"},
    {Shape::tetrahedron, "1 2 3 4 12 23 31 14 24 34", "123 142 243 341"},
    {Shape::prism, "1 2 3 4 5 6 12 23 31 45 56 64 14 25 36", "123 465 1452 2563 3641"},
    {Shape::pyramid, "1 2 3 4 5 12 23 34 41 15 25 35 45", "1234 152 253 354 451"},
    {Shape::quadrilateral, "1 2 3 4 12 23 34 41 1234", "12 23 34 41"},
    {Shape::triangle, "1 2 3 12 23 31", "12 23 31"},
    {Shape::line, "1 2", "1 2"},
    {Shape::line, "1 12 2", "1 2"}};

using ElementFamily = AbaqusType::Family;

/// What comes before the number of nodes in a type's name.
struct TypePrefixes {
  ElementFamily family;
  int dimension;
  std::string_view prefixes;
  bool is_axisymmetric = false;
};

constexpr TypePrefixes type_prefixes[] = {{ElementFamily::link, 1, "t2d t3d dc1d"},
                                          {ElementFamily::plane, 2, "cps cpe cpeg dc2d dcc2d ac2d emc2d"},
                                          {ElementFamily::plane, 2, "cax cgax dcax dccax acax", true},
                                          {ElementFamily::shell, 2, "s ds stri m3d sfm3d"},
                                          {ElementFamily::solid, 3, "c3d dc3d dcc3d ac3d emc3d q3d f3d sc css"},
                                          {ElementFamily::rigid, 1, "r2d rb2d rb3d rax"},
                                          {ElementFamily::rigid, 2, "r3d"}};

/// CalculiX's D is a link of a fluid network.
bool is_no_part_of_a_body(const std::string& type) {
  const std::vector<std::string> starts = split("mass rotaryi heatcap spring dashpot conn gap dgap dcoup", ' ');
  return type == "d" ||
         std::any_of(starts.begin(), starts.end(), [&](const std::string& start) { return type.starts_with(start); });
}

std::optional<ElementLayout> layout_with(int dimension, std::size_t nodes) {
  for (const AbaqusShape& entry : abaqus_shapes)
    if (dimension_of(entry.shape) == dimension)
      if (auto layout = ElementLayout::of(entry.shape, entry.nodes, nodes, entry.sides)) return layout;
  return std::nullopt;
}

AbaqusType type_named(const std::string& type) {
  if (type == "stri65") return {ElementFamily::shell, layout_with(2, 6)};
  if (type.size() >= 3 && (type.starts_with("b2") || type.starts_with("b3")))
    return {ElementFamily::beam, layout_with(1, type[2] == '2' ? 3 : 2)};
  for (const TypePrefixes& entry : type_prefixes) {
    for (const std::string& prefix : split(entry.prefixes, ' ')) {
      std::size_t nodes = 0;
      if (type.starts_with(prefix)) std::from_chars(type.data() + prefix.size(), type.data() + type.size(), nodes);
      if (nodes > 0) return {entry.family, layout_with(entry.dimension, nodes), entry.is_axisymmetric};
    }
  }
  return {};
}

}  // namespace

AbaqusType abaqus_type(const std::string& type, bool is_from_meshio, const Place& place) {
  const std::string name = lower_case(type);
  if (is_from_meshio && name == "r3d3") return type_named("cps3");
  if (is_from_meshio && name == "cax4p") return type_named("cps4");
  if (is_from_meshio && name == "b33h")
    return {ElementFamily::beam, ElementLayout::of(Shape::line, "1 2 12", 3, "1 2")};
  if (is_no_part_of_a_body(name)) return {};
  if (AbaqusType known = type_named(name); known.layout) return known;
  if (name.find("ax") != std::string::npos)
    throw input_error(place, fmt::format("axisymmetric elements of type {} are not supported", in_quotes(type)),
                      "Mesh the body's section with solid elements, such as CAX4, CAX8 or DCAX6.");
  throw input_error(place, fmt::format("elements of type {} are not supported", in_quotes(type)),
                    "Use linear or quadratic solid, plane, shell or truss elements, such as C3D8, C3D10 or CPS4.");
}

}  // namespace lobatto::foreign
