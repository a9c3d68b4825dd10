#pragma once

#include <optional>
#include <span>
#include <vector>

#include "operators/dofs.h"
#include "solvers/amg/ghost_exchange.h"

namespace lobatto {

struct MapEntry {
  OwnedEntry row, column;
  double weight = 0;
};

/// A sparse matrix of weights between two distributed lists of vectors, such as the displacements of nodes and of
/// contact points. It reads and writes only what each rank owns. Everything is collective.
class NodeMap {
 public:
  /// Any rank may give any entry, and those in the same place add up. This rank owns so many `rows`. The vectors have
  /// the components of `dofs`, whose backend must outlive the map.
  NodeMap(const Dofs& dofs, int rows, const std::vector<MapEntry>& entries);

  int rows() const { return rows_; }
  /// Of this rank's rows, by row and then by column.
  const std::vector<MapEntry>& entries() const { return entries_; }
  NodeMap transposed(int rows) const;
  /// With the square of each weight.
  NodeMap squared() const;

  /// result += blocks (this map times source). `blocks` are 3 by 3, one for each row, on the device; or null.
  template <class Real>
  void add(const Array<Real>& source, Array<Real>& result, const double* blocks = nullptr);

  /// The product, on the host.
  std::vector<Point> operator()(const Array<double>& source);
  std::vector<Point> operator()(std::span<const Point> source);

  /// With each weight times the identity. This rank owns so many `columns`.
  DistributedMatrix matrix(int columns) const;

 private:
  struct Layout {
    Device* device;
    Communicator communicator;
    int width;
  };

  NodeMap(const Layout& layout, int rows, const std::vector<MapEntry>& entries);
  void copy_to_device();
  /// A column's place among those of other ranks.
  int ghost_of(const OwnedEntry& column) const;
  template <class Real>
  amg::GhostExchange<Real>& exchange();

  Layout layout_;
  int rows_;
  std::vector<MapEntry> entries_;
  std::vector<OwnedEntry> ghosts_;
  Array<int> filled_rows_, offsets_, sources_;
  Array<double> weights_;
  std::optional<amg::GhostExchange<double>> of_doubles_;
  std::optional<amg::GhostExchange<float>> of_floats_;
};

/// [vector][component], with so many components each.
std::vector<double> flattened(std::span<const Point> vectors, int width);
std::vector<Point> as_points(std::span<const double> numbers, int width);

/// Each of this rank's nodes, by its owner.
std::vector<OwnedEntry> owners_of_nodes(const Space& space);

/// Gives every copy of a shared node the sum of its copies.
void sum_shared(const Space& space, std::vector<Point>& at_nodes);

}  // namespace lobatto
