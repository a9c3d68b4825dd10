#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "mesh/mesh.h"
#include "mesh/search/box_tree.h"

namespace lobatto {

/// Finds single points among this rank's cells, on any thread and with no communication. Its tree is built at the first
/// search, since most users never need one.
class LocalSearch {
 public:
  struct Found {
    int block = 0;
    int cell = 0;
    Point reference{};
  };

  explicit LocalSearch(const Mesh& mesh) : mesh_(&mesh) {}

  /// The cell that has the point, or the nearest one close by.
  std::optional<Found> operator()(const Point& position) const;

 private:
  void build() const;

  const Mesh* mesh_;
  mutable std::once_flag built_;
  mutable std::vector<Entity> cells_;
  mutable BoxTree tree_;
};

}  // namespace lobatto
