#include "trial.h"

#include <fmt/core.h>

#include "backends/check/comparison.h"

namespace lobatto::test {
namespace {

struct FieldChoice {
  FieldType type;
  int degree = 0;  ///< of a nodal field
  bool has_gaps = false;
};

FieldType values(int components = 1) { return {FieldKind::nodal, components, true, 0}; }
FieldType gradient(Shape shape, int components = 1) {
  return {FieldKind::nodal, components, false, dimension_of(shape)};
}
FieldType with_gradient(Shape shape, int components = 1) {
  return {FieldKind::nodal, components, true, dimension_of(shape)};
}
FieldType weight(Shape shape) { return {FieldKind::weight, 1 + dimension_of(shape), true, 0}; }
constexpr FieldType at_points{FieldKind::point_data, 3, true, 0};
constexpr FieldType of_cells{FieldKind::cell_data, 2, true, 0};

TermTrial trial_of(std::string name, Shape shape, const Rule& rule, const std::vector<FieldChoice>& inputs,
                   const std::vector<FieldChoice>& outputs) {
  TermSpec spec{std::move(name), {}, rule, {}, {}};
  const auto add = [&](const FieldChoice& field, std::vector<FieldType>& types, std::vector<FieldSpec>& specs) {
    types.push_back(field.type);
    specs.push_back(
        {field.degree > 0 ? make_basis(lagrange_element(shape, field.degree), rule) : nullptr, field.has_gaps});
  };
  for (const FieldChoice& field : inputs) add(field, spec.law.inputs, spec.inputs);
  for (const FieldChoice& field : outputs) add(field, spec.law.outputs, spec.outputs);
  return make_trial(with_mixture_law(std::move(spec)));
}

}  // namespace

TermTrial square_trial(Shape shape, int degree, int count) {
  const FieldChoice slope{shape == Shape::point ? values() : gradient(shape), degree};
  return trial_of(fmt::format("a square term on {}, degree {}", name_of(shape), degree), shape,
                  gauss_rule(shape, count > 0 ? count : degree + 2), {slope, {at_points}}, {slope});
}

TermTrial rectangular_trial(Shape shape, int degree) {
  return trial_of(fmt::format("a rectangular term on {}, degree {}", name_of(shape), degree), shape,
                  gauss_rule(shape, degree + 2),
                  {{with_gradient(shape, 2), degree, true},
                   {at_points},
                   {gradient(shape), degree + 2},
                   {of_cells},
                   {values(3), degree + 1},
                   {weight(shape)}},
                  {{gradient(shape, 2), degree + 2, true},
                   {at_points},
                   {with_gradient(shape), degree + 1},
                   {values(3), degree, true}});
}

TermTrial small_trial(Shape shape) {
  return trial_of(fmt::format("a small term on {}", name_of(shape)), shape, gauss_rule(shape, 2),
                  {{with_gradient(shape), 2, true}, {of_cells}, {values(2), 1}, {at_points}, {weight(shape)}},
                  {{values(2), 1, true}, {with_gradient(shape), 1}});
}

TermTrial transfer_trial(Shape shape, int degree) {
  return trial_of(fmt::format("a transfer on {}, degree {}", name_of(shape), degree), shape,
                  nodal_rule(lagrange_element(shape, degree)), {{values(2), degree, true}, {values(), 1}},
                  {{values(2), 1}, {values(), degree, true}});
}

}  // namespace lobatto::test
