#include "basis/element_families.h"
#include "basis/quadrature.h"

namespace lobatto {
namespace {

struct ValueAndSlope {
  double value = 1;
  double slope = 0;
};

ValueAndSlope operator*(const ValueAndSlope& a, const ValueAndSlope& b) {
  return {a.value * b.value, a.value * b.slope + a.slope * b.value};
}

/// The Lagrange polynomials through the Gauss-Lobatto points. Each is the product of the factors before its node and
/// of those after it: linear work, no division by a distance to a node, and exactly 0 or 1 at the nodes.
class LineBasis {
 public:
  explicit LineBasis(int degree) : nodes_(gauss_lobatto(degree + 1).points), at_own_node_(degree + 1) {
    std::vector<ValueAndSlope> products(degree + 1);
    for (int node = 0; node <= degree; ++node) {
      multiply_factors(nodes_[node][0], products.data());
      at_own_node_[node] = products[node].value;
    }
  }

  int size() const { return static_cast<int>(nodes_.size()); }

  void evaluate(double x, ValueAndSlope* out) const {
    multiply_factors(x, out);
    for (int node = 0; node < size(); ++node)
      out[node] = {out[node].value / at_own_node_[node], out[node].slope / at_own_node_[node]};
  }

 private:
  void multiply_factors(double x, ValueAndSlope* out) const {
    ValueAndSlope before;
    for (int node = 0; node < size(); ++node) {
      out[node] = before;
      before = before * ValueAndSlope{x - nodes_[node][0], 1};
    }
    ValueAndSlope after;
    for (int node = size() - 1; node >= 0; --node) {
      out[node] = out[node] * after;
      after = after * ValueAndSlope{x - nodes_[node][0], 1};
    }
  }

  std::vector<Point> nodes_;
  std::vector<double> at_own_node_;
};

class TensorElement final : public NodalElement {
 public:
  TensorElement(Shape shape, int degree) : NodalElement(shape, degree), line_(degree) {}

  Tabulation tabulate(std::span<const Point> points) const override {
    const int dimension = dimension_of(shape());
    const std::size_t width = line_.size();
    const auto extent = [&](int axis) { return axis < dimension ? width : 1; };
    Tabulation table = blank_table(points.size());
    const std::size_t stride = table.values.size();
    std::vector<ValueAndSlope> factors(3 * width);  // the constant 1 along missing axes
    std::size_t entry = 0;
    for (const Point& point : points) {
      for (int axis = 0; axis < dimension; ++axis) line_.evaluate(point[axis], &factors[axis * width]);
      for (std::size_t k = 0; k < extent(2); ++k) {
        for (std::size_t j = 0; j < extent(1); ++j) {
          const ValueAndSlope y = factors[width + j];
          const ValueAndSlope z = factors[2 * width + k];
          for (std::size_t i = 0; i < extent(0); ++i, ++entry) {
            const ValueAndSlope x = factors[i];
            table.values[entry] = x.value * (y.value * z.value);
            if (dimension > 0) table.derivatives[entry] = x.slope * (y.value * z.value);
            if (dimension > 1) table.derivatives[stride + entry] = x.value * (y.slope * z.value);
            if (dimension > 2) table.derivatives[2 * stride + entry] = x.value * (y.value * z.slope);
          }
        }
      }
    }
    return table;
  }

 private:
  LineBasis line_;
};

}  // namespace

std::unique_ptr<Element> make_tensor_element(Shape shape, int degree) {
  return std::make_unique<TensorElement>(shape, degree);
}

}  // namespace lobatto
