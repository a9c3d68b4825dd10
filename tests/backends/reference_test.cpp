// cpu/ref, which every other backend is compared with, against the plainest loops over whole elements' tables.
#include <gtest/gtest.h>

#include <map>

#include "trial.h"

namespace lobatto::test {
namespace {

/// A field on one cell: [number][point].
using PointNumbers = std::vector<double>;

class DenseLoops {
 public:
  DenseLoops(const TermTrial& trial, Shape shape, int count)
      : trial_(&trial), shape_(shape), rule_(quadrature_with(shape, count)), points_(rule_.points.size()) {}

  TrialResults results() const {
    TrialResults results;
    for (const TrialField& output : trial_->outputs) results.push_back(output.numbers);
    for (const auto& [first, end] : trial_->ranges)
      for (int cell = first; cell < end; ++cell) add_cell(cell, results);
    return results;
  }

 private:
  int cell_nodes(const TrialField& field) const { return static_cast<int>(field.nodes.size()) / trial_->cells; }

  const Element& element_of(const TrialField& field) const {
    int degree = 1;
    while (lagrange_element(shape_, degree).size() < cell_nodes(field)) ++degree;
    return lagrange_element(shape_, degree);
  }

  void add_cell(int cell, TrialResults& results) const {
    const LawHandle& law = trial_->spec.law;
    PointNumbers in;
    for (std::size_t i = 0; i < law.inputs.size(); ++i) {
      const PointNumbers field = read(trial_->inputs[i], law.inputs[i], cell);
      in.insert(in.end(), field.begin(), field.end());
    }
    const PointNumbers out = evaluate(law, in.data());
    const double* next = out.data();
    for (std::size_t i = 0; i < law.outputs.size(); next += law.outputs[i++].width() * points_) {
      if (law.outputs[i].kind == FieldKind::nodal) {
        integrate(trial_->outputs[i], law.outputs[i], cell, next, results[i]);
      } else {
        const std::size_t width = law.outputs[i].width();
        for (std::size_t k = 0; k < width * points_; ++k)
          results[i][(cell * points_ + k % points_) * width + k / points_] = next[k];
      }
    }
  }

  PointNumbers evaluate(const LawHandle& law, const double* in) const {
    int width = 0;
    for (const FieldType& type : law.outputs) width += type.width();
    PointNumbers out(width * points_);
    law.on_doubles(law.parameters.data(), rule_.size(), in, out.data());
    return out;
  }

  PointNumbers read(const TrialField& field, const FieldType& type, int cell) const {
    if (type.kind == FieldKind::nodal) return interpolate(field, type, cell);
    PointNumbers numbers;
    for (int number = 0; number < type.width(); ++number)
      for (std::size_t point = 0; point < points_; ++point)
        numbers.push_back(type.kind == FieldKind::point_data
                              ? field.numbers[(cell * points_ + point) * type.width() + number]
                          : type.kind == FieldKind::cell_data ? field.numbers[cell * type.width() + number]
                          : number == 0                       ? rule_.weights[point]
                                                              : rule_.points[point][number - 1]);
    return numbers;
  }

  /// [slot][point][node]
  const std::vector<double>& table(const TrialField& field, const FieldType& type) const {
    const auto [place, is_new] = tables_.try_emplace(&field);
    if (is_new) {
      const Tabulation whole = element_of(field).tabulate(rule_.points);
      if (type.has_values) place->second = whole.values;
      if (type.directions > 0)
        place->second.insert(place->second.end(), whole.derivatives.begin(), whole.derivatives.end());
    }
    return place->second;
  }

  PointNumbers interpolate(const TrialField& field, const FieldType& type, int cell) const {
    const std::vector<double>& entries = table(field, type);
    const int nodes = cell_nodes(field);
    const std::size_t rows = type.slots() * points_;
    PointNumbers numbers(type.components * rows);
    for (int i = 0; i < nodes; ++i) {
      const int node = field.nodes[cell * nodes + i];
      for (std::size_t k = 0; node >= 0 && k < numbers.size(); ++k)
        numbers[k] += entries[k % rows * nodes + i] * field.numbers[std::size_t(node) * type.components + k / rows];
    }
    return numbers;
  }

  void integrate(const TrialField& field, const FieldType& type, int cell, const double* numbers,
                 std::vector<double>& vector) const {
    const std::vector<double>& entries = table(field, type);
    const int nodes = cell_nodes(field);
    const std::size_t rows = type.slots() * points_;
    for (int i = 0; i < nodes; ++i) {
      const int node = field.nodes[cell * nodes + i];
      for (int component = 0; node >= 0 && component < type.components; ++component) {
        double& sum = vector[node * type.components + component];
        if (node < field.exclusive_count) sum = 0;
        for (std::size_t row = 0; row < rows; ++row) sum += entries[row * nodes + i] * numbers[component * rows + row];
      }
    }
  }

  const TermTrial* trial_;
  Shape shape_;
  Quadrature rule_;
  std::size_t points_;
  mutable std::map<const TrialField*, std::vector<double>> tables_;
};

TEST(Reference, EqualsDenseLoops) {
  for (const Shape shape : all_shapes)
    for (const auto& [trial, count] :
         {std::pair(square_trial(shape, 4), 6), {rectangular_trial(shape, 1), 3}, {rectangular_trial(shape, 2), 4}}) {
      SCOPED_TRACE(trial.spec.name);
      expect_agreement(reference_results(trial), DenseLoops(trial, shape, count).results(), Precision::fp64);
    }
}

}  // namespace
}  // namespace lobatto::test
