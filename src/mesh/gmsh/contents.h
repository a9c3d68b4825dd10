#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "mesh/gmsh/element_kind.h"

namespace lobatto::gmsh {

/// A dimension and a tag.
using Label = std::pair<int, int>;

/// The elements of one type.
struct Elements {
  ElementKind kind;
  std::vector<std::int64_t> numbers;
  std::vector<int> lines;           ///< 0 in a binary file
  std::vector<int> labels;          ///< with the dimension, a key of Contents::physical_tags
  std::vector<std::int64_t> nodes;  ///< [element][node]: indices into Contents::points

  int size() const { return static_cast<int>(numbers.size()); }
  int dimension() const { return dimension_of(kind.shape); }
  const std::int64_t* nodes_of(int element) const { return &nodes[element * kind.nodes.size()]; }
};

/// An entry of $Periodic.
struct Link {
  int line = 0;
  int dimension = 0;
  int entity = 0;
  int original = 0;
  std::vector<double> transform;  ///< 4 x 4, by rows, from the original to the entity; or empty
  /// Each node of the entity with its original: indices into Contents::points, or -1 for a node that was not saved.
  std::vector<std::array<std::int64_t, 2>> nodes;
};

/// A point, curve, surface or volume of the geometry. Only version 4 describes them.
struct ModelEntity {
  std::vector<int> bounds;                            ///< tags of the next lower dimension
  std::vector<std::array<std::size_t, 2>> node_runs;  ///< [first, end) in Contents::points; not those of its bounds
};

/// What a Gmsh file says, whatever its version.
struct Contents {
  std::string file;
  std::vector<Point> points;
  std::vector<std::int64_t> node_numbers;
  std::vector<Elements> elements;
  std::map<Label, std::vector<int>> physical_tags;
  std::map<Label, std::string> names;  ///< of physical groups, in UTF-8
  std::map<Label, ModelEntity> model;
  std::vector<Link> links;
  bool has_periodic_section = false;
  int model_dimension = 0;  ///< of the geometry that was meshed, if the file tells
};

/// Reads versions 2.2 and 4.1, text or binary. `file` is for errors; $Periodic is read only `with_links`.
Contents parse(std::string file, std::string_view text, bool with_links);

/// Replaces the node numbers in the elements and links by indices: the last step of parse().
void resolve_nodes(Contents& contents);

}  // namespace lobatto::gmsh
