// Laws that turn a cell's geometry and the user's expressions into stored factors and loads. They run once, in FP64.
// A coefficient that is out of its range gives NaN, which the set-up notices and then explains on the host.
#pragma once

#include "kernels/expression.h"
#include "kernels/frame.h"
#include "kernels/law.h"

namespace lobatto::kernels {

/// One expression of a table. Most are constant or linear in T, and a law reads those without the interpreter.
struct TableEntry {
  int start = -1;  ///< of its code; negative where the row has no such expression
  bool is_line = true;
  double value = 0, slope = 0, origin = 0;  ///< of the line value + slope (T - origin)
};

/// Expressions in device memory, by row (a material, say) and column.
struct ExpressionTable {
  const Instruction* code;
  const TableEntry* entries;  ///< [row][column]
  int columns;
  bool is_axisymmetric = false;  ///< the mesh is revolved about the y axis
  int given_count = 0;
  const double* given = nullptr;  ///< the given fields at the point; kernels/laws/given_fields.h sets them
};

/// A value with its derivative along the temperature.
using Sloped = Dual<double, 1>;

/// Of a symmetric matrix by its upper triangle; by its pivots, which neither overflow nor underflow in odd units.
LOBATTO_HD bool is_positive_definite(const double* k) {
  const double yy = k[3] - k[1] / k[0] * k[1];
  const double yz = k[4] - k[1] / k[0] * k[2];
  return k[0] > 0 && yy > 0 && k[5] - k[2] / k[0] * k[2] - yz / yy * yz > 0;
}

/// One row of a table, at one place.
class ExpressionRow {
 public:
  LOBATTO_HD ExpressionRow(const ExpressionTable& expressions, double row)
      : code_(expressions.code),
        entries_(expressions.entries + static_cast<int>(row) * expressions.columns),
        given_(expressions.given),
        given_count_(expressions.given_count) {}

  LOBATTO_HD bool has(int column) const { return entries_[column].start >= 0; }
  LOBATTO_HD const Instruction* code(int column) const { return code_ + entries_[column].start; }
  /// Of a column that is known to be constant.
  LOBATTO_HD double constant(int column) const { return entries_[column].value; }
  LOBATTO_HD double operator()(int column) const { return value(column, 0); }

  LOBATTO_HD double value(int column, double temperature) const {
    if (entries_[column].is_line) return on_line(entries_[column], temperature).value;
    return interpreted(column, temperature);
  }

  /// A slope that is not finite, as that of a root at 0, counts as none.
  LOBATTO_HD Sloped operator()(int column, double temperature) const {
    if (entries_[column].is_line) return on_line(entries_[column], temperature);
    const Sloped result = interpreted(column, Sloped::variable(temperature, 0));
    return fabs(result.derivative[0]) < 1e308 ? result : Sloped(result.value);
  }

 protected:
  Vector3<double> position_ = {};

 private:
  static LOBATTO_HD Sloped on_line(const TableEntry& line, double temperature) {
    Sloped result(line.slope == 0 ? line.value : line.value + line.slope * (temperature - line.origin));
    result.derivative[0] = line.slope;
    return result;
  }

  template <class T>
  LOBATTO_HD T interpreted(int column, const T& temperature) const {
    T variables[variable_count + most_given_fields];
    for (int i = 0; i < 3; ++i) variables[i] = position_[i];
    variables[variable_time] = 0.0;
    variables[variable_temperature] = temperature;
    LOBATTO_UNROLL
    for (int i = 0; i < most_given_fields; ++i)
      if (i < given_count_) variables[variable_count + i] = given_[i];
    return evaluate(code(column), variables);
  }

  const Instruction* code_;
  const TableEntry* entries_;
  const double* given_;
  int given_count_;
};

/// The parameters of a law that evaluates expressions.
struct InterpretingLaw {
  static constexpr bool double_only = true;
  static constexpr bool interprets = true;

  ExpressionTable table;
  double scale;  ///< multiplies every output

  static LOBATTO_HD double only_if(bool valid, double value) { return valid ? value : sqrt(-1.0); }
};

/// What such a law takes on any cell: the position relative to the cell's origin, which keeps the digits of a mesh that
/// lies far away; that origin and the cell's row of the table; and the weight.
template <int dim>
struct CoefficientLaw : InterpretingLaw {
  static constexpr const char* header = "kernels/laws/coefficients.h";
  using Position = ValuesAndGradient<dim, 3>;
  using Cell = CellData<4>;
  using Inputs = Fields<Position, Cell, Weight<dim>>;

  /// The law's view of one point.
  class Site : public ExpressionRow {
   public:
    LOBATTO_HD Site(const ExpressionTable& expressions, In<double, Position> position, In<double, Cell> cell)
        : ExpressionRow(expressions, cell[3]) {
      Vector3<double> tangents[larger(dim, 1)] = {};
      for (int i = 0; i < 3; ++i) {
        position_[i] = cell[i] + position.value(i);
        for (int d = 0; d < dim; ++d) tangents[d][i] = position.derivative(d, i);
      }
      frame_ = frame_of<dim>(tangents);
      if (expressions.is_axisymmetric) frame_.measure *= circumference(position_[0]);
    }

    /// On an axisymmetric mesh, its measure is that of the whole revolution.
    LOBATTO_HD const Frame<dim>& frame() const { return frame_; }
    LOBATTO_HD const Vector3<double>& position() const { return position_; }

   private:
    Frame<dim> frame_;
  };
};

/// The point data of StoredDiffusion. Columns: c; rho, c_p and a shift, whose product adds to c; then K, as a scalar
/// or by its upper triangle.
template <int dim, bool has_reaction>
struct DiffusionFactors : CoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Factors = PointData<symmetric_size(dim) + has_reaction>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Factors> factors) const {
    const typename Base::Site site(this->table, position, cell);
    double k[6] = {site(4)};
    if (site.has(5)) {
      for (int i = 1; i < 6; ++i) k[i] = site(4 + i);
    } else {
      k[3] = k[5] = k[0];
    }
    const double weight = this->scale * point.weight();
    pull_back(site.frame(), k, Base::only_if(is_positive_definite(k), weight), factors.numbers);
    if constexpr (has_reaction) {
      const double c = site(0);
      const double capacity = site(1) * site(2) * site(3);
      factors[symmetric_size(dim)] =
          Base::only_if(c >= 0 && capacity >= 0, weight * site.frame().measure * (c + capacity));
    }
  }
};

/// The point data of StoredMass. Column: c.
template <int dim>
struct MassFactor : CoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<PointData<1>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, PointData<1>> factor) const {
    const typename Base::Site site(this->table, position, cell);
    const double c = site(0);
    factor[0] = Base::only_if(c >= 0, this->scale * point.weight() * site.frame().measure * c);
  }
};

/// The integral of (f + g h) v. Columns: f, g and h.
template <int dim>
struct Load : CoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<Values<1>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<1>> v) const {
    const typename Base::Site site(this->table, position, cell);
    v.value() = this->scale * point.weight() * site.frame().measure * (site(0) + site(1) * site(2));
  }
};

}  // namespace lobatto::kernels
