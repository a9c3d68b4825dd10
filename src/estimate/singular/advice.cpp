#include "estimate/singular/advice.h"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace lobatto {
namespace {

/// The cause, and how to change the model.
std::pair<std::string, std::string> cause_and_cure(SingularCause cause, const Equation& equation) {
  const bool is_solid = equation.is(EquationKind::solid);
  const std::string_view unknown = equation.names().unknown;
  const char* corner = equation.evidence().mesh.dimension == 3 ? "edge" : "corner";
  const char* load = is_solid ? "load" : "source";
  switch (cause) {
    case SingularCause::inner_corner:
      return {fmt::format("a sharp inner {}", corner),
              "Give it the fillet that the real part has, and mesh any round wall with curved cells."};
    case SingularCause::crack:
      return {"the tip of a crack", "Give the tip its real radius, or judge the crack by the energy that it releases."};
    case SingularCause::rim_of_support:
      if (is_solid) return {"the rim of a support", "Model what holds the part there, or hold it with a `spring`."};
      return {fmt::format("the rim of a fixed {}", unknown), "Model the body that lies there, with its rim rounded."};
    case SingularCause::unlike_materials:
      return {fmt::format("{} {} where unlike materials meet", corner[0] == 'e' ? "an" : "a", corner),
              "Round or taper the joint as the real part does."};
    case SingularCause::rim_of_contact:
      return {"a sharp edge that presses on a face", "Give the edge its real radius."};
    case SingularCause::rim_of_load:
      return {is_solid ? "the rim of a shear load" : "a jump in the given flux", "Let the load fade out smoothly."};
    case SingularCause::rim_of_pressure: return {"a jump in the pressure", "Let the pressure fade out smoothly."};
    case SingularCause::jump_of_fixed_value:
      return {fmt::format("a jump in the fixed {}", unknown),
              "Leave a gap between the two values, or let one pass smoothly into the other."};
    case SingularCause::point_load:
    case SingularCause::line_load:
      return {fmt::format("a {} {}", cause == SingularCause::point_load ? "point" : "line", load),
              fmt::format("Spread the {} over the size that it really has.", load)};
    case SingularCause::point_support:
    case SingularCause::line_support: break;
  }
  return {fmt::format("a condition on a {}", cause == SingularCause::point_support ? "point" : "curve"),
          "Spread it over the area that it really has."};
}

}  // namespace

Singularity described_singularity(SingularCause cause, const Point& at, const Answer& answer,
                                  const Equation& equation) {
  auto [words, remedy] = cause_and_cure(cause, equation);
  if (answer.entry->kind == ReportKind::probe)
    remedy += " Or move the probe away from it.";
  else if (answer.entry->kind == ReportKind::of_physics)
    remedy += " Or report the sum over both sides.";
  else if (!is_pointwise(answer))
    remedy += " Or report on groups that lie away from it.";
  else if (equation.is(EquationKind::solid) && equation.role_of(answer) == FieldRole::flux)
    remedy += " Or report on `groups` that lie away from it, or use `linearize` or `mean`.";
  else
    remedy += " Or report on `groups` that lie away from it, or use `mean`.";
  const char* trend = cause == SingularCause::rim_of_pressure
                          ? "it is bounded, but has no single value and overshoots on every mesh"
                          : "it grows without bound as the mesh is refined";
  return {{at.begin(), at.begin() + equation.evidence().mesh.space_dimension},
          fmt::format("{}, at {}", trend, words),
          remedy};
}

}  // namespace lobatto
