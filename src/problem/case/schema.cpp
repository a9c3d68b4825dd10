// Every key of a case file, with its type, default and meaning. Keys are completed in this order, so a default may
// depend on the keys before it.
#include <utility>

#include "problem/case/rule.h"

namespace lobatto {
namespace {

using Kind = KeyRule::Kind;

KeyRule boolean() { return KeyRule(Kind::boolean); }
KeyRule integer(double least, double most) { return KeyRule(Kind::integer).at_least(least).at_most(most); }
KeyRule constant() { return KeyRule(Kind::constant); }
KeyRule expression() { return KeyRule(Kind::expression); }
KeyRule choice(std::vector<std::string> choices) { return KeyRule(Kind::choice).among(std::move(choices)); }
KeyRule list(const KeyRule& entry) { return KeyRule(Kind::list, {entry}); }
KeyRule per_direction(const KeyRule& entry) { return list(entry).at_least(1).at_most(3); }
KeyRule record(std::vector<KeyRule> members) { return KeyRule(Kind::record, std::move(members)); }

KeyRule groups() { return KeyRule(Kind::either, {KeyRule(Kind::name), list(KeyRule(Kind::name)).at_least(1)}); }

KeyRule field() {
  return choice({"temperature", "heat_flux", "heat_flux_x", "heat_flux_y", "heat_flux_z", "heat_flux_magnitude"});
}

/// The one of three texts that suits a box's dimension.
std::string by_dimension(const Value& box, const std::vector<std::string>& texts) {
  return texts.at(box["cells"].children.size() - 1);
}

std::string default_lower(const Value& box) { return by_dimension(box, {"[0]", "[0, 0]", "[0, 0, 0]"}); }
std::string default_upper(const Value& box) { return by_dimension(box, {"[1]", "[1, 1]", "[1, 1, 1]"}); }
std::string default_shape(const Value& box) { return by_dimension(box, {"line", "quad", "hex"}); }
std::string default_quadrature(const Value& root) { return std::to_string(root["degree"].integer() + 2); }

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
                    KeyRule(Kind::name).as("file", "A Gmsh file, relative to the case file."),
                    box().as("box", "A generated mesh, with the groups `xmin`, `xmax`, `ymin` and so on."),
                    constant()
                        .above(0)
                        .as("scale", "Multiplies the mesh's coordinates. All else in the case uses the scaled ones.")
                        .by_default("1"),
                    integer(0, 30).as("refine", "How many times every edge is halved.").by_default("0"),
                    boolean().as("periodic", "Honours the file's `$Periodic` section.").by_default("false"),
                })
      .with_one_of({"file", "box"});
}

KeyRule conductivity() {
  const KeyRule positive = expression().above(0);
  return KeyRule(Kind::either, {positive, per_direction(positive), per_direction(per_direction(expression()))});
}

KeyRule material() {
  return record({
                    groups().as("groups", "Its cells. Without it, all the cells that no other material has."),
                    conductivity()
                        .as("conductivity", "k: a scalar, a diagonal, or a symmetric positive definite matrix.")
                        .required(),
                    expression().as("source", "The heat generated per volume.").by_default("0"),
                    constant()
                        .as("power", "The heat generated in all, spread evenly over the cells.")
                        .advising("Give the total as a number. For heat that varies from place to place, use source."),
                    expression().at_least(0).as("reaction", "The c of -div k grad T + c T = source.").by_default("0"),
                })
      .with_at_most_one_of({"source", "power"});
}

KeyRule convection() {
  return record({
      expression().at_least(0).as("coefficient", "The heat transfer coefficient.").required(),
      expression().as("ambient", "The temperature of the surroundings.").required(),
  });
}

KeyRule boundary() {
  return record(
             {
                 groups().as("groups", "Where it applies.").required(),
                 expression().as("temperature", "A fixed temperature."),
                 expression().as("heat_flux", "The heat that enters the body per area."),
                 constant()
                     .as("power", "The heat that enters in all, spread evenly over the faces.")
                     .advising("Give the total as a number. For heat that varies from place to place, use heat_flux."),
                 convection().as("convection", "Adds coefficient (ambient - T) to the heat that enters per area."),
             })
      .with_any_of({"temperature", "heat_flux", "power", "convection"})
      .with_at_most_one_of({"heat_flux", "power"});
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
      choice({"cg", "petsc"})
          .as("krylov", "Conjugate gradients on the device, or the KSP that the PETSc options after `--` choose.")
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

KeyRule report() {
  return record({
                    field().as("probe", "A field's value at a point."),
                    field().as("max", "A field's largest value at any cell's nodes, unaveraged."),
                    field().as("min", "Its smallest."),
                    field().as("mean", "Its integral divided by the volume, area or length."),
                    field().as("integral", "Its integral."),
                    groups().as("heat_flow", "The heat that leaves the body through these groups."),
                    groups().as("energy", "Half the integral of k grad T . grad T over these groups, or over `all`."),
                    per_direction(constant()).as("at", "The point.").only_with({"probe"}).required(),
                    groups()
                        .as("groups", "Where to look. Without it, the whole mesh.")
                        .only_with({"probe", "max", "min", "mean", "integral"}),
                })
      .with_one_of({"probe", "max", "min", "mean", "integral", "heat_flow", "energy"});
}

KeyRule output() {
  return record({
      KeyRule(Kind::either, {field(), list(field())})
          .as("fields", "What `solution.pvtu` holds. `[]` writes no field files.")
          .by_default("[temperature, heat_flux]"),
      boolean().as("matrix", "Writes the assembled matrix to `matrix.mtx`.").by_default("false"),
  });
}

KeyRule whole_case() {
  return record({
      integer(1, 1)
          .as("format", "The version of the case format.")
          .by_default("1")
          .deciding()
          .advising("A later format needs a newer lobatto."),
      choice({"heat"}).as("physics", "The equation.").by_default("heat").deciding(),
      choice({"steady"}).as("analysis", "What is solved for.").by_default("steady").deciding(),
      KeyRule(Kind::parameters, {constant()})
          .as("parameters", "Named numbers for expressions. They may use each other, in any order.")
          .by_default("{}"),
      mesh().as("mesh", "Where the mesh comes from.").required(),
      integer(1, 12).as("degree", "The polynomial degree.").by_default("2"),
      integer(1, 20)
          .as("quadrature", "The quadrature points along each direction; no fewer than the degree.")
          .by_default("degree + 2", default_quadrature),
      list(material()).at_least(1).as("materials", "Every cell gets exactly one.").required(),
      list(boundary())
          .as("boundaries",
              "A face that none names is insulated. Where they overlap, loads add, a fixed temperature overrides "
              "loads, "
              "and the later fixed temperature wins.")
          .by_default("[]"),
      expression().as("exact", "The exact solution. It adds `errors.l2` and `errors.h1` to the summary."),
      solver().as("solver", "How the equations are solved.").by_default("{}"),
      KeyRule(Kind::named, {report()})
          .as("report", "Named numbers, printed and stored in this order.")
          .by_default("{}"),
      output().as("output", "What is written besides the summary.").by_default("{}"),
  });
}

}  // namespace

const KeyRule& case_schema() {
  static const KeyRule schema = whole_case();
  return schema;
}

}  // namespace lobatto
