#include <cmath>
#include <utility>

#include "basis/dense.h"
#include "basis/element_families.h"
#include "basis/modes.h"

namespace lobatto {
namespace {

using dense::add_scaled;
using dense::Row;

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
    coefficients_ = dense::inverse(std::move(vandermonde));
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
