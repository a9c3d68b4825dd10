// Laws that read a displacement and give the force of a pressure that follows its face, or the point data of its
// Jacobian (kernels/laws/hyperelastic_tangent.h).
#pragma once

#include "kernels/laws/hyperelastic.h"

namespace lobatto::kernels {

template <int directions, int components, bool axisymmetric = false>
struct FollowerLaw : DeformedLaw<directions, components, axisymmetric> {
  static constexpr const char* header = "kernels/laws/follower_pressure.h";
};

/// One point of a deformed face. Column: the force per area along the face's own normal.
template <int dim, bool axisymmetric = false>
struct PressedPoint {
  using Law = FollowerLaw<dim - 1, dim, axisymmetric>;

  Vector3<double> tangents[2] = {{{0, 0, 0}}, {{0, 0, 1}}};  ///< an edge's second is along z, or is its whole hoop
  double factor;                                             ///< of their cross product, in the residual

  LOBATTO_HD PressedPoint(const Law& law, In<double, typename Law::Position> position,
                          In<double, typename Law::Cell> cell, double rule_weight, In<double, typename Law::U> u)
      : factor(-law.scale * law.loading->factor * rule_weight * typename Law::Site(law.table, position, cell)(0)) {
    for (int d = 0; d < dim - 1; ++d)
      for (int c = 0; c < dim; ++c) tangents[d][c] = position.derivative(d, c) + u.derivative(d, c);
    if constexpr (axisymmetric) tangents[1][2] = circumference(cell[0] + position.value(0) + u.value(0));
  }
};

/// Minus the load of a pressure that follows its face.
template <int dim, bool axisymmetric = false>
struct FollowerForce : FollowerLaw<dim - 1, dim, axisymmetric> {
  using Law = FollowerLaw<dim - 1, dim, axisymmetric>;
  using Outputs = Fields<Values<dim>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim - 1>> rule, In<double, typename Law::U> u,
                             Out<double, Values<dim>> v) const {
    const PressedPoint<dim, axisymmetric> point(*this, position, cell, rule.weight(), u);
    const Vector3<double> normal = cross(point.tangents[0], point.tangents[1]);
    for (int c = 0; c < dim; ++c) v.value(c) = point.factor * normal[c];
  }
};

/// The point data of PressureTangent.
template <int dim>
struct FollowerData : FollowerLaw<dim - 1, dim> {
  using Law = FollowerLaw<dim - 1, dim>;
  using Data = typename PressureTangent<dim>::Data;
  using Outputs = Fields<Data>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim - 1>> rule, In<double, typename Law::U> u,
                             Out<double, Data> data) const {
    const PressedPoint<dim> point(*this, position, cell, rule.weight(), u);
    for (int k = 0; k < Data::width; ++k) data[k] = point.factor * (dim == 2 ? 1 : point.tangents[k / 3][k % 3]);
  }
};

/// The point data of AxisymmetricPressureTangent.
struct AxisymmetricFollowerData : FollowerLaw<1, 2, true> {
  using Data = AxisymmetricPressureTangent::Data;
  using Outputs = Fields<Data>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<1>> rule,
                             In<double, U> u, Out<double, Data> data) const {
    const PressedPoint<2, true> point(*this, position, cell, rule.weight(), u);
    data[0] = point.factor * point.tangents[1][2];
    data[1] = point.factor * circumference(point.tangents[0][1]);
    data[2] = -point.factor * circumference(point.tangents[0][0]);
  }
};

/// A pressure on an edge in plane stress. It needs the thickness, so it runs on the edge's cell, at points of the edge.
struct PressedEdgeLaw : FollowerLaw<2, 2> {
  ExpressionTable pressure;  ///< one expression: the force per area along the edge's own normal
  double along[2];           ///< the edge, in the reference cell
  int first_field;           ///< the pressure's, among the given fields of `table`
};

struct PressedEdgePoint {
  using Law = PressedEdgeLaw;

  DeformedPoint<2> body;
  double normal[2] = {};  ///< as long as the deformed tangent
  double factor;          ///< of that, in the residual

  LOBATTO_HD PressedEdgePoint(const Law& law, In<double, Law::Position> position, In<double, Law::Cell> cell,
                              double rule_weight, In<double, Law::U> u)
      : body(law, position, cell, rule_weight, u) {
    const double in_first_row[4] = {cell[0], cell[1], cell[2], 0};
    ExpressionTable pressure = law.pressure;
    pressure.given = law.table.given + law.first_field;
    pressure.given_count = law.table.given_count - law.first_field;
    factor = -law.scale * law.loading->factor * rule_weight * body.thickness *
             Law::Site(pressure, position, {in_first_row})(0);
    for (int d = 0; d < 2; ++d) {
      normal[0] += law.along[d] * (position.derivative(d, 1) + u.derivative(d, 1));
      normal[1] -= law.along[d] * (position.derivative(d, 0) + u.derivative(d, 0));
    }
  }
};

/// Minus the load of such a pressure.
struct EdgeFollowerForce : PressedEdgeLaw {
  using Outputs = Fields<Values<2>>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<2>> rule,
                             In<double, U> u, Out<double, Values<2>> v) const {
    const PressedEdgePoint point(*this, position, cell, rule.weight(), u);
    for (int c = 0; c < 2; ++c) v.value(c) = point.factor * point.normal[c];
  }
};

/// The point data of EdgePressureTangent.
struct EdgeFollowerData : PressedEdgeLaw {
  using Data = EdgePressureTangent::Data;
  using Outputs = Fields<Data>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<2>> rule,
                             In<double, U> u, Out<double, Data> data) const {
    const PressedEdgePoint point(*this, position, cell, rule.weight(), u);
    const StrainedRubber strained = point.body.strained();
    const double compliance = 1 / (strained.stiffness_along(2) * point.body.scale);
    LOBATTO_UNROLL
    for (int trial = 0; trial < 4; ++trial) {
      const int component = trial / 2;
      Matrix3<double> h{};
      h[component] = point.body.duals[trial % 2];
      const double thickening = -compliance * strained.flux(h)[2][2];
      const double turning = along[trial % 2];
      data[trial] = point.factor * (thickening * point.normal[0] + (component == 1 ? turning : 0));
      data[4 + trial] = point.factor * (thickening * point.normal[1] - (component == 0 ? turning : 0));
    }
  }
};

}  // namespace lobatto::kernels
