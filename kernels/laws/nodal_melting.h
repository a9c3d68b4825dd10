// Latent heat that is lumped at the nodes, for a narrow melting range. At quadrature points, its huge slope would tie
// whole cells together, which neither Newton's method nor a smoother copes with. At the nodes it is a diagonal.
#pragma once

#include "kernels/laws/heat.h"

namespace lobatto::kernels {

/// The integral of v times the latent heat per volume. It uses the table of CellBalance.
template <int dim>
struct LatentLoad : HeatLaw<dim> {
  static constexpr const char* header = "kernels/laws/nodal_melting.h";
  using Law = HeatLaw<dim>;
  using Outputs = Fields<Values<1>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<1>> v) const {
    const typename Law::Site site(this->table, position, cell);
    const double latent = latent_heat(site);
    v.value() = this->weight_at(site, point, latent > 0) * latent;
  }
};

/// The rate at which a cell's node stores latent heat. The inputs are the node's share of the cell's latent heat, the
/// cell's row of the table, and the rise at the start and now.
struct NodalMelting {
  static constexpr const char* header = "kernels/laws/nodal_melting.h";
  static constexpr bool double_only = true;
  using U = Values<1>;
  using Inputs = Fields<U, CellData<1>, U, U>;
  using Outputs = Fields<U>;

  ExpressionTable table;

  LOBATTO_HD Sloped rate(double share, double row, double start, double rise) const {
    const ExpressionRow material(table, row);
    // A node on the axis of a revolved cell has a share of about 0, which must not be negative.
    return material.constant(cell_shift) * larger(share, 0.0) * melted_fraction(material, start, rise);
  }

  LOBATTO_HD void operator()(In<double, U> share, In<double, CellData<1>> row, In<double, U> start, In<double, U> t,
                             Out<double, U> v) const {
    v.value() = rate(share.value(), row[0], start.value(), t.value()).value;
  }
};

/// The same, and the point data of StoredMass.
struct NodalMeltingBalance : NodalMelting {
  using Outputs = Fields<U, PointData<1>>;

  LOBATTO_HD void operator()(In<double, U> share, In<double, CellData<1>> row, In<double, U> start, In<double, U> t,
                             Out<double, U> v, Out<double, PointData<1>> slope) const {
    const Sloped stored = rate(share.value(), row[0], start.value(), t.value());
    v.value() = stored.value;
    slope[0] = stored.derivative[0];
  }
};

}  // namespace lobatto::kernels
