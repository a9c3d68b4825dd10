#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "basis/basis.h"
#include "io/vtk/reader.h"
#include "mesh/search/placed_points.h"

namespace lobatto {

/// A scalar field on the cells of an earlier run, which can be evaluated anywhere in them.
class StoredField {
 public:
  /// A point outside takes the nearest value if it is within this fraction of a cell's size. That covers the gap
  /// between a circle and eight straight cells around it.
  static constexpr double reach = 0.1;

  /// Collective.
  StoredField(std::vector<vtk::StoredCells> cells, const Communicator& communicator);
  StoredField(const StoredField&) = delete;
  StoredField& operator=(const StoredField&) = delete;

  /// It has only the cells' coordinates and numbers.
  const Mesh& mesh() const { return mesh_; }
  int degree() const { return degree_; }

  /// Whether cells have unlike values at a vertex where they meet. Collective.
  bool jumps() const;

  struct Samples {
    std::vector<double> values;
    std::vector<double> distances;  ///< from the cells; infinite beyond reach, where there is no value
  };
  /// Any rank may ask for any points. Collective.
  Samples at(std::span<const Point> points);

 private:
  std::vector<Location> locate(std::span<const Point> points);
  std::vector<double> evaluate(const PlacedPoints& points) const;

  Mesh mesh_;
  int degree_ = 1;
  std::vector<std::vector<double>> values_;           ///< [block][cell][node]
  std::vector<const Element*> elements_;              ///< [block]
  std::vector<std::shared_ptr<const Basis>> series_;  ///< [block]
  std::optional<PointLocator> inside_, nearby_;
};

}  // namespace lobatto
