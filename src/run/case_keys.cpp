#include "run/case_keys.h"

#include "model/case/point_source.h"
#include "run/registry.h"
#include "run/stage/degree.h"

namespace lobatto::schema {
namespace {

// Keys are completed in the order of their record, so a default may depend on the keys before it.

std::string default_quadrature(const Value& root, const Study& /*study*/) {
  const Value* degree = root.find("degree");
  return std::to_string((degree != nullptr ? degree->integer() : first_degree) + 2);
}

KeyRule all_free_to_change(KeyRule keys) {
  for (KeyRule& part : keys.parts) part.is_free_to_change = true;
  return keys;
}

KeyRule solver() {
  const KeyRule stopping = record({
      constant()
          .above(0)
          .below(1)
          .as("rtol",
              "The solve ends when the residual's 2-norm is under this times the right-hand side's, or is down to "
              "round-off.")
          .by_default("1.0e-8"),
      integer(1, 1e9).as("max_iterations", "A solve that needs more has not converged.").by_default("10000"),
  });
  const KeyRule methods = record({
      choice({"cg", "gmres", "petsc"})
          .as("krylov",
              "`cg` gives way to `gmres` where the operator is not symmetric; both stay on the device. `petsc` is the "
              "KSP that the options after `--` choose.")
          .by_default("cg"),
      choice({"auto", "multigrid", "direct", "jacobi", "amg", "none"})
          .as("preconditioner",
              "`multigrid` coarsens the degree, and `direct` is a sparse factorisation; `auto` takes the cheaper, and "
              "changes over if the iteration is slow. `amg` is algebraic multigrid on the fully assembled matrix.")
          .by_default("auto"),
      choice({"auto", "jacobi", "schwarz", "lines"})
          .as("smoother",
              "For multigrid. `schwarz` solves on overlapping hexahedra or quadrilaterals, and `lines` across thin "
              "cells "
              "of any shape; `auto` takes them where the cells are stretched, sheared or anisotropic.")
          .by_default("auto"),
      choice({"mixed", "double"})
          .as("precision", "`mixed` lets the preconditioner work in single precision. The solution is always double.")
          .by_default("mixed"),
      boolean()
          .as("deterministic",
              "Sums in a fixed order, so that a run repeats bit for bit on the same ranks and backend.")
          .by_default("false"),
  });
  std::vector<std::string> with_load_steps = users_of_steps();
  std::erase(with_load_steps, name_of(Analysis::transient));
  std::erase(with_load_steps, name_of(Analysis::quasistatic));
  const KeyRule load_steps =
      integer(1, 1e6)
          .as("load_steps", "The equal steps in which the loads are applied. One that fails is cut back.")
          .used_by(with_load_steps)
          .by_default("1");
  return joined({all_free_to_change(stopping), keys_of_physics(&PhysicsKeys::solver), record({load_steps}),
                 all_free_to_change(methods)});
}

KeyRule time() {
  const KeyRule span = record({
      constant().above(0).as("end", "The analysis runs from 0 to this time.").required(),
      constant().above(0).as("step", "The time between rows of the history; with `tolerance`, the first step."),
  });
  const KeyRule control = record({
      constant().above(0).below(1).as("tolerance", "The relative error a step. It turns on adaptive steps."),
      constant().above(0).as("max_step", "The longest step.").only_with({"tolerance"}),
      list(constant().at_least(0)).as("stops", "Times at which the history must have a row.").by_default("[]"),
  });
  return joined({all_free_to_change(span), keys_of_physics(&PhysicsKeys::time), all_free_to_change(control)})
      .with_any_of({"step", "tolerance"});
}

KeyRule checkpoint() {
  return record({
      integer(1, 1e9).as("every", "Writes a checkpoint after this many steps."),
      constant().above(0).as("minutes", "Writes one when this much wall-clock time has passed since the last."),
  });
}

KeyRule material() {
  return joined({record({groups().as("groups", "Its cells. Without it, all the cells that no other material has.")}),
                 keys_of_physics(&PhysicsKeys::material)});
}

KeyRule boundary() {
  const KeyRule conditions = keys_of_physics(&PhysicsKeys::boundary);
  return joined(
      {record({groups().as("groups", "Where it applies.").required()}).with_any_of(independent_keys(conditions)),
       conditions});
}

KeyRule points() {
  const KeyRule where = record({
      per_direction(expression().uniform()).as("at", "One point."),
      KeyRule(Kind::name)
          .as("file",
              "A point file, relative to the case file. Its columns are named like the keys here, with `x`, `y`, `z` "
              "for `at`."),
  });
  KeyRule rule =
      list(joined({where, keys_of_physics(&PhysicsKeys::point), record({point_scale_key(), point_outside_key()})})
               .with_one_of({"at", "file"}));
  for (const Physics& physics : all_physics())
    if (!physics.keys.point.parts.empty()) rule.physics.push_back(physics.name);
  return rule;
}

/// `physics` and `analysis` decide what all the other keys mean.
KeyRule choice_of_study() {
  std::vector<std::string> names;
  for (const Physics& physics : all_physics())
    if (!physics.is_chosen_by_analysis && physics.parts.empty()) names.push_back(physics.name);
  std::vector<std::string> analyses;
  analyses.reserve(all_analyses.size());
  for (const Analysis analysis : all_analyses) analyses.emplace_back(name_of(analysis));
  return record({
      integer(1, 1)
          .as("format", "The version of the case format.")
          .by_default("1")
          .deciding()
          .advising("A later format needs a newer lobatto."),
      KeyRule(Kind::either, {choice(names), list(choice(names)).at_least(1)})
          .as("physics", "The equation. Those in a list are solved together.")
          .by_default(names.front())
          .deciding(),
      choice(analyses)
          .as("analysis",
              "What is solved for. `fit` needs no physics. A case with `time`, `modes` or `fit` must state it.")
          .by_default(analyses.front())
          .deciding(),
  });
}

/// A restart compares the mesh's cells and groups, and the degree, directly. So those keys are free to change.
KeyRule discretization() {
  return record({
      KeyRule(Kind::parameters, {constant()})
          .as("parameters", "Named numbers for expressions. They may use each other, in any order.")
          .by_default("{}"),
      mesh_keys().as("mesh", "Where the mesh comes from.").required().free_to_change(),
      integer(1, 12)
          .as("degree",
              "The polynomial degree. Without it, the run takes the lowest from 2 at which its reports are within 1%.")
          .free_to_change(),
      integer(1, 20)
          .as("quadrature",
              "The quadrature points along each direction; too few for the element are refused. Without `degree`, "
              "they are those at degree 2, and rise with the degree.")
          .by_default("degree + 2", default_quadrature),
      constant()
          .at_least(1e-12)
          .below(1)
          .advising("It is a fraction: 0.01 stands for 1%.")
          .as("accuracy",
              "The relative error wanted in every report and eigenvalue. The run refines the mesh, and raises the "
              "degree unless the case names one, until it is met.")
          .free_to_change(),
      constant()
          .at_least(1)
          .at_most(1e15)
          .as("max_dofs", "The most unknowns that the run may choose. By default, it is what fits the memory.")
          .free_to_change(),
      choice({"auto", "quick", "thorough", "none"})
          .as("estimate",
              "How errors are estimated: `quick` from the solution itself, or `thorough` by solving again more "
              "finely. The default, `auto`, is thorough for small cases.")
          .free_to_change(),
  });
}

KeyRule modes() {
  KeyRule prestress =
      boolean().as("prestress", "The body vibrates about its loaded state.").used_by({"modal"}).implying("false");
  prestress.physics = {"elasticity"};
  return record({integer(1, 1000).as("count", "How many of the lowest are found.").by_default("6"), prestress});
}

KeyRule body_and_analysis() {
  const std::vector<std::string> physical{"steady", "transient", "modal", "quasistatic", "buckling", "harmonic"};
  KeyRule keys = record({
      list(material()).at_least(1).as("materials", "Every cell gets exactly one.").used_by(physical).required(),
      list(boundary())
          .as("boundaries",
              "A face that none names is insulated, or free. Where they overlap, loads add, a fixed value overrides "
              "loads, and the later fixed value wins.")
          .used_by(physical)
          .by_default("[]"),
      contacts_key().used_by(physical),
      points().as("points", "Loads, conductances, springs and masses at points.").used_by(physical).by_default("[]"),
      time().as("time", "The time steps.").used_by({"transient", "quasistatic"}).required(),
      modes().as("modes", "The eigenvalues and their modes.").used_by({"modal", "buckling"}).by_default("{}"),
  });
  for (const Physics& physics : all_physics())
    if (physics.is_chosen_by_analysis)
      for (KeyRule part : physics.keys.top_level.parts) keys.parts.push_back(std::move(part).used_by({physics.name}));
  return keys;
}

KeyRule solver_and_results() {
  return record({
      KeyRule(Kind::either, {expression(), per_direction(expression())})
          .as("exact", "The exact solution. It adds `errors.l2` and `errors.h1` to the summary.")
          .used_by({"steady", "transient", "quasistatic", "fit"})
          .free_to_change(),
      solver().as("solver", "How the equations are solved.").by_default("{}"),
      KeyRule(Kind::named, {report_keys()})
          .as("report", "Named numbers, printed and stored in this order.")
          .by_default("{}"),
      output_keys().as("output", "What is written besides the summary.").by_default("{}"),
      checkpoint()
          .as("checkpoint", "When to save the state for `--restart`.")
          .used_by(users_of_steps())
          .free_to_change(),
  });
}

/// A stage's other keys are those of the top level, and it is validated as a case of its own.
KeyRule stages() {
  const KeyRule stage = record({KeyRule(Kind::name).as("name", "It also names the folder of its files.").required()});
  return record({
      list(stage)
          .at_least(1)
          .as("stages",
              "Cases that are solved in turn on the one mesh. Each may have any key of this table but `format`, `mesh` "
              "and `sweep`, which replaces the top level's as a whole.")
          .free_to_change(),
  });
}

}  // namespace

KeyRule case_keys() {
  return joined({choice_of_study(), discretization(), keys_of_physics(&PhysicsKeys::top_level), body_and_analysis(),
                 solver_and_results(), stages(), sweep_keys()});
}

}  // namespace lobatto::schema
