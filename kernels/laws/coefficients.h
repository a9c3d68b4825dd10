// Laws that turn a cell's geometry and the user's expressions into stored factors and loads. They run once, in FP64.
// A coefficient that is out of its range gives NaN, which the set-up notices and then explains on the host.
#pragma once

#include "kernels/expression.h"
#include "kernels/frame.h"
#include "kernels/law.h"

namespace lobatto::kernels {

/// Expressions in device memory, by row (a material, say) and column.
struct ExpressionTable {
  const Instruction* code;
  const int* starts;  ///< into `code`, [row][column]; negative where the row has no such expression
  int columns;
};

/// What every such law takes: the position relative to the cell's origin, which keeps the digits of a mesh that lies
/// far away; that origin and the cell's row of the table; and the weight.
template <int dim>
struct CoefficientLaw {
  static constexpr const char* header = "kernels/laws/coefficients.h";
  static constexpr bool double_only = true;
  using Position = ValuesAndGradient<dim, 3>;
  using Cell = CellData<4>;
  using Inputs = Fields<Position, Cell, Weight<dim>>;

  ExpressionTable table;
  double scale;  ///< multiplies every output

  /// The law's view of one point.
  class Site {
   public:
    LOBATTO_HD Site(const ExpressionTable& expressions, In<double, Position> position, In<double, Cell> cell)
        : code_(expressions.code), starts_(expressions.starts + static_cast<int>(cell[3]) * expressions.columns) {
      Vector3<double> tangents[larger(dim, 1)] = {};
      for (int i = 0; i < 3; ++i) {
        variables_[variable_x + i] = cell[i] + position.value(i);
        for (int d = 0; d < dim; ++d) tangents[d][i] = position.derivative(d, i);
      }
      frame_ = frame_of<dim>(tangents);
    }

    LOBATTO_HD const Frame<dim>& frame() const { return frame_; }
    LOBATTO_HD bool has(int column) const { return starts_[column] >= 0; }
    LOBATTO_HD double operator()(int column) const {
      return has(column) ? evaluate(code_ + starts_[column], variables_) : 0;
    }

   private:
    const Instruction* code_;
    const int* starts_;
    double variables_[variable_count] = {};
    Frame<dim> frame_;
  };

  static LOBATTO_HD double only_if(bool valid, double value) { return valid ? value : sqrt(-1.0); }
};

/// The point data of StoredDiffusion. Columns: c, then K, as a scalar or by its upper triangle.
template <int dim, bool has_reaction>
struct DiffusionFactors : CoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Factors = PointData<symmetric_size(dim) + has_reaction>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Factors> factors) const {
    const typename Base::Site site(this->table, position, cell);
    double k[6] = {site(1)};
    bool definite = k[0] > 0;
    if (site.has(2)) {
      for (int i = 1; i < 6; ++i) k[i] = site(1 + i);
      const double yy = k[3] - k[1] / k[0] * k[1];
      const double yz = k[4] - k[1] / k[0] * k[2];
      definite = definite && yy > 0 && k[5] - k[2] / k[0] * k[2] - yz / yy * yz > 0;
    } else {
      k[3] = k[5] = k[0];
    }
    const double weight = this->scale * point.weight();
    pull_back(site.frame(), k, Base::only_if(definite, weight), factors.numbers);
    if constexpr (has_reaction) {
      const double c = site(0);
      factors[symmetric_size(dim)] = Base::only_if(c >= 0, weight * site.frame().measure * c);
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
