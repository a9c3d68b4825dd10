#pragma once

#include <vector>

#include "mesh/gmsh/contents.h"
#include "mesh/mesh.h"

namespace lobatto::gmsh {

/// A mesh with no groups yet, and what became of the file's nodes and elements.
struct Cells {
  Mesh mesh;
  std::vector<std::int32_t> vertex_of_node;     ///< -1 for a node that is no cell's vertex
  std::vector<std::vector<Entity>> of_element;  ///< [Contents::elements][element]; empty for lower dimensions
};

/// The elements of the highest dimension, each once however often the file has it, along a space-filling curve.
Cells make_cells(const Contents& contents, double scale);

}  // namespace lobatto::gmsh
