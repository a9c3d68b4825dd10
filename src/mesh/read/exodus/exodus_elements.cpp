// Nodes and sides are numbered as in SEACAS's ex_get_side_set_node_list and its Ioss topologies.
#include "mesh/read/exodus/exodus_elements.h"

#include <fmt/core.h>

#include "base/suggest.h"
#include "base/text.h"

namespace lobatto::foreign {
namespace {

struct ExodusShape {
  Shape shape;
  std::string_view nodes;
  std::string_view sides;
};

constexpr ExodusShape exodus_hexahedron{
    Shape::hexahedron, "1 2 3 4 5 6 7 8 12 23 34 41 15 26 37 48 56 67 78 85 12345678 1234 5678 1458 2367 1256 3478",
    "1265 2376 3487 1584 1432 5678"};
constexpr ExodusShape exodus_tetrahedron{Shape::tetrahedron, "1 2 3 4 12 23 31 14 24 34", "124 234 143 132"};
constexpr ExodusShape exodus_prism{Shape::prism, "1 2 3 4 5 6 12 23 31 14 25 36 45 56 64 1245 2356 1346",
                                   "1254 2365 1463 132 456"};
constexpr ExodusShape exodus_pyramid{Shape::pyramid, "1 2 3 4 5 12 23 34 41 15 25 35 45 1234", "125 235 345 415 1432"};
constexpr ExodusShape exodus_quadrilateral{Shape::quadrilateral, "1 2 3 4 12 23 34 41 1234", "12 23 34 41"};
constexpr ExodusShape exodus_triangle{Shape::triangle, "1 2 3 12 23 31", "12 23 31"};
constexpr ExodusShape exodus_line{Shape::line, "1 2 12", "1 2"};
constexpr ExodusShape exodus_point{Shape::point, "1", ""};

/// The Exodus library goes by the first three letters of a type.
struct ExodusFamily {
  std::string_view prefix;
  const ExodusShape* shape;
  int whole_sides = 0;
  bool has_size = false;
};

/// The first that has the number of nodes counts.
constexpr ExodusFamily exodus_families[] = {{"hex", &exodus_hexahedron},
                                            {"tet", &exodus_tetrahedron},
                                            {"wed", &exodus_prism},
                                            {"pyr", &exodus_pyramid},
                                            {"qua", &exodus_quadrilateral},
                                            {"trishell", &exodus_triangle, 2, true},
                                            {"tri", &exodus_triangle},
                                            {"shellline", &exodus_line, 2, true},
                                            {"shell_line", &exodus_line, 2, true},
                                            {"she", &exodus_quadrilateral, 2, true},
                                            {"she", &exodus_triangle, 2, true},
                                            {"she", &exodus_line, 2, true},
                                            {"bea", &exodus_line, 2, true},
                                            {"bar", &exodus_line, 0, true},
                                            {"tru", &exodus_line, 0, true},
                                            {"rod", &exodus_line, 0, true},
                                            {"edg", &exodus_line},
                                            {"line", &exodus_line},
                                            {"sph", &exodus_point},
                                            {"cir", &exodus_point},
                                            {"particle", &exodus_point},
                                            {"point", &exodus_point}};

}  // namespace

ExodusType exodus_type(const std::string& name, std::int64_t nodes, std::int64_t space_dimension, const Place& place) {
  std::string type = lower_case(name);
  if (space_dimension == 3 && type.starts_with("tri")) type = "trishell";
  if (space_dimension == 2 && (type == "shell" || type == "shell3") && nodes == 3) type = "shellline";
  for (const ExodusFamily& family : exodus_families)
    if (type.starts_with(family.prefix))
      if (auto layout = ElementLayout::of(family.shape->shape, family.shape->nodes, nodes, family.shape->sides))
        return {std::move(*layout), family.whole_sides, family.has_size};
  throw input_error(place, fmt::format("elements of type {} with {} nodes are not supported", in_quotes(name), nodes),
                    "Export linear or quadratic ones, such as HEX8, HEX20, HEX27, TETRA4, TETRA10, QUAD4 or TRI6.");
}

}  // namespace lobatto::foreign
