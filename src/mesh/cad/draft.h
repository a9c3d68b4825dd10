#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto::cad {

/// A mesh that Gmsh has saved, and that may yet be improved.
class Draft {
 public:
  /// Where a cell is.
  struct Spot {
    Point centre{};
    double size = 0;
  };

  /// The file is binary, of version 4.1. Errors name `geometry`.
  Draft(std::filesystem::path file, std::string geometry);

  const std::filesystem::path& file() const { return file_; }
  const Mesh& cells() const { return cells_; }
  /// The numbers of the solids, or faces, that have cells.
  const std::set<int>& meshed_entities() const { return meshed_entities_; }

  /// The greatest angle through which an edge turns, if the cells are quadratic.
  double greatest_turn() const;

  /// Cells whose least Jacobian is not above this share of their greatest. A share of 0 gives the invalid ones.
  std::vector<Spot> distorted(double share) const;

  /// Moves the nodes of invalid cells towards those of straight ones, in the file too, until none is left or no more
  /// can be done.
  void straighten_invalid_cells();

 private:
  void read();

  std::filesystem::path file_;
  std::string geometry_;
  Mesh cells_;
  Point dropped_coordinates_{};
  std::set<int> meshed_entities_;
};

}  // namespace lobatto::cad
