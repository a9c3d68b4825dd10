// Every key of a case file, with its type, default and meaning. Keys are completed in this order, so a default may
// depend on the keys before it.
#include "problem/case/schema_parts.h"

namespace lobatto {
namespace schema {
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
std::string default_quadrature(const Value& root, const Study& /*study*/) {
  return std::to_string(root["degree"].integer() + 2);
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

KeyRule mesh() {
  return record({
                    KeyRule(Kind::name).as("file", "A Gmsh, Exodus II or Abaqus file, relative to the case file."),
                    box().as("box", "A generated mesh, with the groups `xmin`, `xmax`, `ymin` and so on."),
                    constant()
                        .above(0)
                        .as("scale", "Multiplies the mesh's coordinates. All else in the case uses the scaled ones.")
                        .by_default("1"),
                    integer(0, 30).as("refine", "How many times every edge is halved.").by_default("0"),
                    boolean().as("periodic",
                                 "Whether the sides that the file's `$Periodic` section pairs share their unknowns. A "
                                 "file with such sides needs it, unless all of them have a condition."),
                    choice({"join", "apart"})
                        .as("seams",
                            "Where parts touch, or nearly, without sharing nodes: `join` merges the nodes that "
                            "coincide, which must leave no unlike faces, and `apart` keeps the crack or gap. A mesh "
                            "with such parts needs it."),
                })
      .with_one_of({"file", "box"});
}

KeyRule solver() {
  return record({
      constant()
          .above(0)
          .below(1)
          .as("rtol",
              "The solve ends when the residual's 2-norm is under this times the right-hand side's, or is down to "
              "round-off.")
          .by_default("1.0e-8"),
      integer(1, 1e9).as("max_iterations", "A solve that needs more has not converged.").by_default("10000"),
      expression()
          .as("initial", "Newton's first guess in a steady analysis. Without it, the mean of the given temperatures.")
          .for_physics({"heat"}),
      integer(1, 1e6)
          .as("load_steps", "The equal steps in which the loads are applied. One that fails is cut back.")
          .used_by({"hyperelasticity"})
          .by_default("1"),
      choice({"cg", "gmres", "petsc"})
          .as("krylov",
              "`cg` gives way to `gmres` where the operator is not symmetric; both stay on the device. `petsc` is the "
              "KSP that the options after `--` choose.")
          .by_default("cg"),
      choice({"multigrid", "jacobi", "amg", "none"})
          .as("preconditioner", "`multigrid` coarsens the degree; `amg` is BoomerAMG on the fully assembled matrix.")
          .by_default("multigrid"),
      choice({"auto", "jacobi", "schwarz"})
          .as("smoother",
              "For multigrid. `schwarz` solves on overlapping hexahedra or quadrilaterals; `auto` takes it where they "
              "are stretched, sheared or anisotropic.")
          .by_default("auto"),
      choice({"mixed", "double"})
          .as("precision", "`mixed` lets the preconditioner work in single precision. The solution is always double.")
          .by_default("mixed"),
      boolean()
          .as("deterministic",
              "Sums in a fixed order, so that a run repeats bit for bit on the same ranks and backend.")
          .by_default("false"),
  });
}

KeyRule time() {
  return record(
             {
                 constant().above(0).as("end", "The analysis runs from 0 to this time.").required(),
                 constant().above(0).as("step",
                                        "The time between rows of the history; with `tolerance`, the first step."),
                 expression().as("initial",
                                 "The temperature at time 0. It may be left out, for 0, if all the other given "
                                 "temperatures start at 0."),
                 constant().above(0).below(1).as("tolerance", "The relative error a step. It turns on adaptive steps."),
                 constant().above(0).as("max_step", "The longest step.").only_with({"tolerance"}),
                 list(constant().at_least(0))
                     .as("stops", "Times at which the history must have a row.")
                     .by_default("[]"),
             })
      .with_any_of({"step", "tolerance"});
}

KeyRule checkpoint() {
  return record({
      integer(1, 1e9).as("every", "Writes a checkpoint after this many steps."),
      constant().above(0).as("minutes", "Writes one when this much wall-clock time has passed since the last."),
  });
}

KeyRule fit() {
  return record({
      KeyRule(Kind::name).as("file", "A point file, relative to the case file.").required(),
      KeyRule(Kind::name).as("column", "The column that holds the values.").by_default("value"),
      constant()
          .at_least(0)
          .as("smoothing", "Weighs the volume mean of the squared gradient against the mean squared misfit.")
          .by_default("0"),
      point_scale(),
      point_outside(),
  });
}

KeyRule whole_case() {
  const std::vector<std::string> physical{"steady", "transient", "modal"};
  return record({
      integer(1, 1)
          .as("format", "The version of the case format.")
          .by_default("1")
          .deciding()
          .advising("A later format needs a newer lobatto."),
      choice({"heat", "elasticity", "hyperelasticity", "maxwell"})
          .as("physics", "The equation.")
          .by_default("heat")
          .deciding(),
      choice({"steady", "transient", "modal", "fit"})
          .as("analysis",
              "What is solved for. `transient` is for heat; `fit` needs no physics. A case with `time`, `modes` or "
              "`fit` must state it.")
          .by_default("steady")
          .deciding(),
      KeyRule(Kind::parameters, {constant()})
          .as("parameters", "Named numbers for expressions. They may use each other, in any order.")
          .by_default("{}"),
      mesh().as("mesh", "Where the mesh comes from.").required(),
      integer(1, 12).as("degree", "The polynomial degree.").by_default("2"),
      integer(1, 20)
          .as("quadrature", "The quadrature points along each direction; too few for the element are refused.")
          .by_default("degree + 2", default_quadrature),
      choice({"stress", "strain"}).as("plane", "What a 2D mesh stands for. It needs one.").for_physics(solids()),
      constant().above(0).as("stefan_boltzmann", "For radiation.").for_physics({"heat"}).by_default("5.670374419e-8"),
      constant()
          .as("absolute_zero",
              "0 for kelvin, or -273.15 for Celsius. No result is colder. Radiation needs it, unless the temperatures "
              "are plainly in kelvin.")
          .for_physics({"heat"}),
      list(material()).at_least(1).as("materials", "Every cell gets exactly one.").used_by(physical).required(),
      list(boundary())
          .as("boundaries",
              "A face that none names is insulated, or free. Where they overlap, loads add, a fixed value overrides "
              "loads, and the later fixed value wins.")
          .used_by(physical)
          .by_default("[]"),
      list(points())
          .as("points", "Loads, conductances, springs and masses at points.")
          .for_physics({"heat", "elasticity", "hyperelasticity"})
          .used_by(physical)
          .by_default("[]"),
      time().as("time", "The time steps.").used_by({"transient"}).required(),
      record({integer(1, 1000).as("count", "How many of the lowest are found.").by_default("6")})
          .as("modes", "The eigenvalues and their modes.")
          .used_by({"modal"})
          .by_default("{}"),
      fit().as("fit", "The least-squares projection of a file's values onto the mesh.").used_by({"fit"}).required(),
      KeyRule(Kind::either, {expression(), per_direction(expression())})
          .as("exact", "The exact solution. It adds `errors.l2` and `errors.h1` to the summary.")
          .used_by({"steady", "transient", "fit"}),
      solver().as("solver", "How the equations are solved.").by_default("{}"),
      KeyRule(Kind::named, {report()})
          .as("report", "Named numbers, printed and stored in this order.")
          .by_default("{}"),
      output().as("output", "What is written besides the summary.").by_default("{}"),
      checkpoint()
          .as("checkpoint", "When to save the state for `--restart`.")
          .used_by({"transient", "hyperelasticity"}),
  });
}

}  // namespace
}  // namespace schema

const KeyRule& case_schema() {
  static const KeyRule rule = schema::whole_case();
  return rule;
}

const KeyRule& table_schema() {
  using namespace schema;
  static const KeyRule rule = record({
      list(list(constant()).at_least(2).at_most(2))
          .at_least(1)
          .as("table", "Rows of the variable, rising, and the value.")
          .required(),
      KeyRule(Kind::name).as("of", "The variable: T or t.").by_default("T"),
  });
  return rule;
}

}  // namespace lobatto
