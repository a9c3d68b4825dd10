#include "physics/solid/contact/dual_mortar.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/threads.h"
#include "mesh/geometry/vectors.h"
#include "model/interfaces/paired_nodes.h"
#include "operators/sparse/link_terms.h"

namespace lobatto {
namespace {

using DenseRows = std::vector<dense::Row>;

/// A face is left out if a master covers less than the first part of it, and a node if less than the second.
constexpr double least_of_face = 1e-3, least_of_node = 0.3;

DenseRows rows_times(const DenseRows& left, const DenseRows& right) {
  DenseRows result(left.size(), dense::Row(right.front().size()));
  for (std::size_t i = 0; i < left.size(); ++i)
    for (std::size_t k = 0; k < right.size(); ++k)
      if (left[i][k] != 0) dense::add_scaled(result[i].data(), left[i][k], right[k]);
  return result;
}

DenseRows flipped(const DenseRows& rows) {
  DenseRows result(rows.front().size(), dense::Row(rows.size()));
  for (std::size_t i = 0; i < rows.size(); ++i)
    for (std::size_t j = 0; j < result.size(); ++j) result[j][i] = rows[i][j];
  return result;
}

double total_of(const dense::Row& row) { return std::accumulate(row.begin(), row.end(), 0.0); }

/// [point][node]
DenseRows functions_at(const Element& element, const std::vector<PairedPoint>& points, Point PairedPoint::*place) {
  std::vector<Point> places;
  places.reserve(points.size());
  for (const PairedPoint& point : points) places.push_back(point.*place);
  const std::vector<double> values = element.tabulate(places).values;
  DenseRows rows;
  for (auto row = values.begin(); row != values.end(); row += element.size())
    rows.emplace_back(row, row + element.size());
  return rows;
}

/// Integrals over the covered part of a slave face, against each of its Lagrange functions.
struct CoveredIntegrals {
  explicit CoveredIntegrals(std::size_t count) : mass(count, dense::Row(count)), geometry(4, dense::Row(count)) {}

  /// Returns those of the master's functions.
  DenseRows add(const std::vector<PairedPoint>& points, const Element& slave, const Element& master) {
    const DenseRows own = functions_at(slave, points, &PairedPoint::on_slave);
    const DenseRows other = functions_at(master, points, &PairedPoint::on_master);
    DenseRows overlap(slave.size(), dense::Row(master.size()));
    for (std::size_t k = 0; k < points.size(); ++k) {
      const PairedPoint& point = points[k];
      for (std::size_t i = 0; i < overlap.size(); ++i) {
        dense::add_scaled(mass[i].data(), point.weight * own[k][i], own[k]);
        dense::add_scaled(overlap[i].data(), point.weight * own[k][i], other[k]);
      }
      // The mean of the two normals treats the bodies alike.
      const Point normal = unit_vector(difference(point.master_normal, point.normal));
      for (int axis = 0; axis < 3; ++axis)
        dense::add_scaled(geometry[axis].data(), point.weight * normal[axis], own[k]);
      dense::add_scaled(geometry[3].data(), -point.weight * dot(point.offset, normal), own[k]);
    }
    return overlap;
  }

  DenseRows mass;
  DenseRows geometry;  ///< the normal's components, then the gap
};

/// Adds `factor` times the square of the coefficients' distance from those of a linear function. A projection then
/// continues a function smoothly over the part of a face where it is not known, and still keeps the linear ones.
void add_roughness(const ContactSurface& surface, const ContactSurface::Face& face, double factor, DenseRows& mass) {
  DenseRows linear(1, dense::Row(mass.size(), 1));
  for (int axis = 0; axis < dimension_of(face.geometry.shape); ++axis) {
    dense::Row values;
    for (const Point& node : face.element->nodes()) values.push_back(node[axis]);
    linear.push_back(surface.coefficients_of(face, values));
  }
  const DenseRows columns = flipped(linear);
  const DenseRows nearest = rows_times(rows_times(columns, dense::inverse(rows_times(linear, columns))), linear);
  for (std::size_t i = 0; i < mass.size(); ++i) {
    dense::add_scaled(mass[i].data(), -factor, nearest[i]);
    mass[i][i] += factor;
  }
}

/// The matrix of ContactSurface::in_contact_basis.
DenseRows change_of_basis(const ContactSurface& surface, const ContactSurface::Face& face) {
  DenseRows columns;
  for (std::size_t i = 0; i < face.nodes.size(); ++i) {
    dense::Row unit(face.nodes.size());
    unit[i] = 1;
    columns.push_back(surface.in_contact_basis(face, unit));
  }
  return flipped(columns);
}

}  // namespace

DualMortar::DualMortar(const ContactSurface& slave, FacePairing pairing)
    : slave_(&slave), pairing_(std::move(pairing)), faces_(slave.faces().size()) {
  for_each_index(std::ssize(faces_), 16, [&](std::int64_t face) { faces_[face] = integrate(static_cast<int>(face)); });
  sum_at_nodes();
}

DualMortar::PairedFace DualMortar::integrate(int slave) const {
  const ContactSurface::Face& face = slave_->faces()[slave];
  const std::size_t count = face.nodes.size();
  const int degree = slave_->space().degree;
  PairedFace paired{{}, dense::Row(count), {}, dense::Row(count), std::vector<Point>(count)};
  if (pairing_.segments(slave).empty()) return paired;
  CoveredIntegrals integrals(count);
  for (const FaceSegment& segment : pairing_.segments(slave))
    paired.overlaps.push_back(integrals.add(pairing_.points(slave, segment, degree), *face.element,
                                            lagrange_element(pairing_.masters()[segment.master].shape, degree)));
  const DenseRows change = change_of_basis(*slave_, face);
  DenseRows mass = rows_times(rows_times(change, integrals.mass), flipped(change));
  dense::Row covered(count);
  std::ranges::transform(mass, covered.begin(), total_of);
  const double area = total_of(slave_->measure(face).shares), part = total_of(covered) / area;
  if (!(part >= least_of_face)) return paired;

  add_roughness(*slave_, face, 0.01 * (1 - part) * (1 - part) * area / static_cast<double>(count), mass);
  paired.projector = rows_times(dense::inverse(mass), change);
  const DenseRows geometry = flipped(integrals.geometry), normals = rows_times(change, geometry);
  for (std::size_t i = 0; i < count; ++i) {
    paired.covered[i] = std::max(covered[i], 0.0);
    for (double& entry : paired.projector[i]) entry *= paired.covered[i];
    paired.gaps[i] =
        std::inner_product(paired.projector[i].begin(), paired.projector[i].end(), integrals.geometry[3].begin(), 0.0);
    if (covered[i] > 0) paired.normals[i] = {normals[i][0], normals[i][1], normals[i][2]};
  }
  return paired;
}

void DualMortar::sum_at_nodes() {
  const Space& space = slave_->space();
  std::vector<Point> sums(space.count), normals(space.count);  // the sums are: covered area, whole area, gap
  std::vector<double> sizes(space.count);
  for (int slave = 0; slave < std::ssize(faces_); ++slave) {
    const PairedFace& paired = faces_[slave];
    if (paired.projector.empty()) continue;
    const ContactSurface::Face& face = slave_->faces()[slave];
    const dense::Row shares = slave_->measure(face).shares;
    double size = face.geometry.radius;
    for (const FaceSegment& segment : pairing_.segments(slave))
      size = std::max(size, pairing_.masters()[segment.master].radius);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const std::int32_t node = face.nodes[i];
      sums[node] = plus_scaled(sums[node], 1, {paired.covered[i], shares[i], paired.gaps[i]});
      normals[node] = plus_scaled(normals[node], 1, paired.normals[i]);
      sizes[node] = std::max(sizes[node], size);
    }
  }
  sum_shared(space, sums);
  sum_shared(space, normals);
  combine_shared(space, std::span(sizes), Combine::max);
  nodes_.resize(space.count);
  for (int node = 0; node < space.count; ++node)
    if (const auto [area, whole, gap] = sums[node]; area > least_of_node * whole && length_of(normals[node]) > area / 2)
      nodes_[node] = {area, gap / area, unit_vector(normals[node]), sizes[node]};
}

void DualMortar::add_projection(const Space& space, std::span<const OwnedEntry> rows, double factor,
                                std::vector<MapEntry>& entries) const {
  const PairedNodes paired = paired_nodes(pairing_, space);
  const NodeOwners owner_of(space);
  for (int slave = 0; slave < std::ssize(faces_); ++slave) {
    const PairedFace& face = faces_[slave];
    const std::vector<std::int32_t>& nodes = slave_->faces()[slave].nodes;
    for (std::size_t k = 0; k < face.overlaps.size() && !face.projector.empty(); ++k) {
      const int master = pairing_.segments(slave)[k].master;
      const DenseRows weights =
          rows_times(rows_times(face.projector, face.overlaps[k]),
                     face_interpolation(pairing_.masters()[master].shape, space.degree, slave_->space().degree));
      for (std::size_t i = 0; i < nodes.size(); ++i)
        for (std::size_t j = 0; j < weights[i].size() && rows[nodes[i]].index >= 0; ++j)
          entries.push_back(
              {rows[nodes[i]], owner_of(paired.masters[master][j]), factor * weights[i][j] / nodes_[nodes[i]].area});
    }
  }
}

std::vector<MapEntry> DualMortar::overlaps() const {
  const Space& space = slave_->space();
  const PairedNodes paired = paired_nodes(pairing_, space);
  const NodeOwners owner_of(space);
  std::vector<MapEntry> entries;
  for (int slave = 0; slave < std::ssize(faces_); ++slave)
    for (std::size_t k = 0; k < faces_[slave].overlaps.size(); ++k) {
      const DenseRows& overlap = faces_[slave].overlaps[k];
      const std::vector<std::int64_t>& masters = paired.masters[pairing_.segments(slave)[k].master];
      for (std::size_t i = 0; i < overlap.size(); ++i)
        for (std::size_t j = 0; j < masters.size(); ++j)
          entries.push_back(
              {owner_of(masters[j]), owner_of(space.global_number(paired.slaves[slave][i])), overlap[i][j]});
    }
  return entries;
}

}  // namespace lobatto
