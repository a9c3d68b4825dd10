#include <cmath>
#include <utility>

#include "basis/element_families.h"
#include "basis/modes.h"

namespace lobatto {
namespace {

using Row = std::vector<double>;

void add_scaled(double* sum, double factor, const Row& row) {
  for (std::size_t i = 0; i < row.size(); ++i) sum[i] += factor * row[i];
}

/// Gauss-Jordan elimination with partial pivoting.
std::vector<Row> inverse(std::vector<Row> matrix) {
  const std::size_t size = matrix.size();
  std::vector<Row> result(size, Row(size));
  for (std::size_t row = 0; row < size; ++row) result[row][row] = 1;
  for (std::size_t column = 0; column < size; ++column) {
    std::size_t pivot = column;
    for (std::size_t row = column; row < size; ++row)
      if (std::abs(matrix[row][column]) > std::abs(matrix[pivot][column])) pivot = row;
    std::swap(matrix[column], matrix[pivot]);
    std::swap(result[column], result[pivot]);
    for (std::size_t row = 0; row < size; ++row) {
      if (row == column) continue;
      const double factor = -matrix[row][column] / matrix[column][column];
      add_scaled(matrix[row].data(), factor, matrix[column]);
      add_scaled(result[row].data(), factor, result[column]);
    }
  }
  for (std::size_t row = 0; row < size; ++row)
    for (double& entry : result[row]) entry /= matrix[row][row];
  return result;
}

/// Holds each basis function as a sum of orthonormal modes.
class ModalElement final : public NodalElement {
 public:
  ModalElement(Shape shape, int degree) : NodalElement(shape, degree) {
    std::vector<Row> vandermonde;
    std::vector<Jet> modes;
    for (const Point& node : nodes()) {
      evaluate_modes(shape, degree, node, modes);
      Row& row = vandermonde.emplace_back();
      for (const Jet& mode : modes) row.push_back(mode.value);
    }
    coefficients_ = inverse(std::move(vandermonde));
  }

  Tabulation tabulate(std::span<const Point> points) const override {
    const int dimension = dimension_of(shape());
    Tabulation table = blank_table(points.size());
    std::vector<Jet> modes;
    modes.reserve(size());
    std::size_t start = 0;
    for (const Point& point : points) {
      evaluate_modes(shape(), degree(), point, modes);
      for (std::size_t mode = 0; mode < modes.size(); ++mode) {
        add_scaled(&table.values[start], modes[mode].value, coefficients_[mode]);
        for (int axis = 0; axis < dimension; ++axis)
          add_scaled(&table.derivatives[axis * table.values.size() + start], modes[mode].gradient[axis],
                     coefficients_[mode]);
      }
      start += modes.size();
    }
    // Round-off must not let a face feel the nodes off it: a point of the side x = 0 would land at x < 0.
    for (double& value : table.values)
      if (std::abs(value) < round_off) value = 0;
    return table;
  }

 private:
  static constexpr double round_off = 1e-14;

  std::vector<Row> coefficients_;  // [mode][node]
};

}  // namespace

std::unique_ptr<Element> make_modal_element(Shape shape, int degree) {
  return std::make_unique<ModalElement>(shape, degree);
}

}  // namespace lobatto
