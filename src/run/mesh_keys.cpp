// The keys under `mesh`.
#include "run/case_keys.h"

namespace lobatto::schema {
namespace {

/// The one of three texts that suits a box's dimension.
std::string by_dimension(const Value& box, const std::vector<std::string>& texts) {
  return texts.at(box["cells"].children.size() - 1);
}

std::string default_lower(const Value& box, const Study& /*study*/) {
  return by_dimension(box, {"[0]", "[0, 0]", "[0, 0, 0]"});
}
std::string default_upper(const Value& box, const Study& /*study*/) {
  return by_dimension(box, {"[1]", "[1, 1]", "[1, 1, 1]"});
}
std::string default_shape(const Value& box, const Study& /*study*/) {
  return by_dimension(box, {"line", "quad", "hex"});
}

KeyRule box() {
  return record({
      per_direction(integer(1, 1e9))
          .as("cells", "The cells along each direction. Its length is the box's dimension.")
          .required(),
      per_direction(constant()).as("lower", "The lowest corner.").by_default("all 0", default_lower),
      per_direction(constant()).as("upper", "The highest corner.").by_default("all 1", default_upper),
      choice({"line", "quad", "tri", "hex", "tet"})
          .as("shape", "The cells' shape.")
          .by_default("line, quad or hex", default_shape),
      constant()
          .above(0)
          .at_most(1)
          .as("kershaw",
              "Distorts the cells by the Kershaw map, more as it falls from 1. That needs a multiple of 6 cells along "
              "x, and even counts along y and z.")
          .by_default("1"),
      constant()
          .as("warp",
              "Shifts every coordinate of a vertex of the unit box by this times sin(pi x) sin(pi y) sin(pi z).")
          .by_default("0"),
  });
}

KeyRule placed_group() {
  return record(
             {
                 expression().as("faces", "A condition on x, y and z. An outer face belongs if all its nodes pass it."),
                 expression().as("cells", "A condition on x, y and z. A cell belongs if its centre passes it."),
             })
      .with_one_of({"faces", "cells"});
}

}  // namespace

KeyRule mesh_keys() {
  return record(
             {
                 KeyRule(Kind::name)
                     .as("file",
                         "A Gmsh, Exodus II or Abaqus mesh, or a `.geo`, STEP, IGES or BREP geometry that Gmsh is to "
                         "mesh. It is relative to the case file."),
                 constant().above(0).as(
                     "size",
                     "The largest cell of a geometry, in the file's units. By default, what a `.geo` file says, or a "
                     "tenth of the body's diagonal. Cells are smaller where it is curved."),
                 box().as("box", "A generated mesh, with the groups `xmin`, `xmax`, `ymin` and so on."),
                 constant()
                     .above(0)
                     .as("scale", "Multiplies the mesh's coordinates. All else in the case uses the scaled ones.")
                     .by_default("1"),
                 integer(0, 30).as("refine", "How many times every edge is halved.").by_default("0"),
                 expression().as("refine_to",
                                 "A length, which may vary with x, y and z. After `refine`, cells are halved where "
                                 "they have a longer edge."),
                 boolean()
                     .as("periodic",
                         "Whether the sides that the file's `$Periodic` section pairs share their unknowns. A "
                         "file with such sides needs it, unless all of them have a condition.")
                     .implying("false"),
                 choice({"join", "apart"})
                     .as("seams",
                         "Where parts touch, or nearly, without sharing nodes: `join` merges the nodes that "
                         "coincide and ties unlike faces, and `apart` keeps the crack or gap. A mesh with such parts "
                         "needs it, unless `contacts` names their faces. A geometry's parts are joined by default."),
                 KeyRule(Kind::named, {placed_group()})
                     .as("groups", "New groups, by place. They are chosen after `scale` and before `refine`."),
             })
      .with_one_of({"file", "box"});
}

}  // namespace lobatto::schema
