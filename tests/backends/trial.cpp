#include "trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "kernels/laws/mixture.h"

namespace lobatto::test {
namespace {

using kernels::CellData;
using kernels::Fields;
using kernels::Gradient;
using kernels::Mixture;
using kernels::Values;
using kernels::ValuesAndGradient;
using kernels::Weight;
using AtPoints = kernels::PointData<point_numbers>;

template <int dim>
using Slope = std::conditional_t<dim == 0, Values<>, Gradient<dim>>;
template <int dim>
using Square = Mixture<Fields<Slope<dim>, AtPoints>, Fields<Slope<dim>>>;
template <int dim>
using Rectangular =
    Mixture<Fields<ValuesAndGradient<dim, 2>, AtPoints, Gradient<dim>, CellData<2>, Values<3>, Weight<dim>>,
            Fields<Gradient<dim, 2>, AtPoints, ValuesAndGradient<dim>, Values<3>>>;

template <int dim>
using Small = Mixture<Fields<ValuesAndGradient<dim>, CellData<2>, Values<2>, AtPoints, Weight<dim>>,
                      Fields<Values<2>, ValuesAndGradient<dim>>>;

template <template <int> class Law>
LawHandle law_for(Shape shape) {
  constexpr double shift = 0.375;
  switch (dimension_of(shape)) {
    case 0: return handle_of(Law<0>{shift});
    case 1: return handle_of(Law<1>{shift});
    case 2: return handle_of(Law<2>{shift});
    default: return handle_of(Law<3>{shift});
  }
}

struct NodalChoice {
  int degree = 1;
  bool has_gaps = false;
};

class TrialMaker {
 public:
  TrialMaker(std::string name, LawHandle law, Shape shape, int count, const std::optional<Rule>& rule = {}) {
    trial_.shape = shape;
    trial_.count = count;
    trial_.spec.name = std::move(name);
    trial_.spec.law = std::move(law);
    trial_.spec.rule = rule ? *rule : gauss_rule(shape, count);
    // Enough small cells for several blocks of any kernel; the odd count leaves the last block, or pack, part empty.
    constexpr int most_lanes = 16;
    trial_.cells = most_lanes + (std::clamp(3000 / trial_.spec.rule.size(), 3, 700) | 1);
    trial_.ranges = {{0, 3}, {most_lanes, trial_.cells}};
  }

  Trial make(const std::vector<NodalChoice>& inputs, const std::vector<NodalChoice>& outputs) && {
    add(trial_.spec.law.inputs, inputs, trial_.spec.inputs, trial_.inputs);
    add(trial_.spec.law.outputs, outputs, trial_.spec.outputs, trial_.outputs);
    return std::move(trial_);
  }

 private:
  void add(const std::vector<FieldType>& types, const std::vector<NodalChoice>& choices, std::vector<FieldSpec>& specs,
           std::vector<TrialField>& fields) {
    auto choice = choices.begin();
    for (const FieldType& type : types) {
      FieldSpec& spec = specs.emplace_back();
      TrialField& field = fields.emplace_back();
      int entries = type.kind == FieldKind::cell_data ? trial_.cells : 0;
      if (type.kind == FieldKind::point_data) entries = number_vertices(field);
      if (type.kind == FieldKind::nodal) {
        entries = number_nodes(field, *choice);
        spec = {make_basis(*field.element, trial_.spec.rule), choice->has_gaps};
        ++choice;
      }
      field.numbers.resize(static_cast<std::size_t>(entries) * type.components);
      for (double& number : field.numbers) number = (below(2001) - 1000) / 1024.0;
    }
  }

  int number_vertices(TrialField& field) const {
    field.element = &lagrange_element(trial_.shape, 1);
    field.nodes.resize(static_cast<std::size_t>(trial_.cells) * field.element->size());
    std::iota(field.nodes.begin(), field.nodes.end(), 0);
    return static_cast<int>(field.nodes.size());
  }

  /// A third of the cells' nodes are exclusive, and about three of the rest meet at each shared node.
  int number_nodes(TrialField& field, NodalChoice choice) {
    field.element = &lagrange_element(trial_.shape, choice.degree);
    const int count = trial_.cells * field.element->size();
    const int shared = count / 4;
    field.exclusive_count = count / 3;
    for (int i = 0; i < count; ++i) {
      const int node = i < field.exclusive_count ? i : field.exclusive_count + below(shared);
      field.nodes.push_back(choice.has_gaps && below(8) == 0 ? -1 - below(3) : node);
    }
    std::shuffle(field.nodes.begin(), field.nodes.end(), random_);
    return field.exclusive_count + shared;
  }

  int below(int bound) { return static_cast<int>(random_() % bound); }

  Trial trial_;
  std::mt19937 random_{2718};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
};

}  // namespace

LawHandle law_writing_points() { return handle_of(Mixture<Fields<Values<point_numbers>>, Fields<AtPoints>>{}); }
LawHandle law_reading_points() { return handle_of(Mixture<Fields<AtPoints>, Fields<Values<point_numbers>>>{}); }

Trial square_trial(Shape shape, int degree, int count) {
  return TrialMaker(fmt::format("a square term on {}, degree {}", name_of(shape), degree), law_for<Square>(shape),
                    shape, count > 0 ? count : degree + 2)
      .make({{degree}}, {{degree}});
}

Trial rectangular_trial(Shape shape, int degree) {
  return TrialMaker(fmt::format("a rectangular term on {}, degree {}", name_of(shape), degree),
                    law_for<Rectangular>(shape), shape, degree + 2)
      .make({{degree, true}, {degree + 2}, {degree + 1}}, {{degree + 2, true}, {degree + 1}, {degree, true}});
}

Trial small_trial(Shape shape) {
  return TrialMaker(fmt::format("a small term on {}", name_of(shape)), law_for<Small>(shape), shape, 2)
      .make({{2, true}, {1}}, {{1, true}, {1}});
}

Trial transfer_trial(Shape shape, int degree) {
  using Both = Fields<Values<2>, Values<>>;
  return TrialMaker(fmt::format("a transfer on {}, degree {}", name_of(shape), degree),
                    handle_of(Mixture<Both, Both>{}), shape, 0, nodal_rule(lagrange_element(shape, degree)))
      .make({{degree, true}, {1}}, {{1}, {degree, true}});
}

}  // namespace lobatto::test
