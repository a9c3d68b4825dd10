#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/mapped_file.h"
#include "mesh/read/findings.h"

namespace lobatto {

/// One rank's share of what a mesh file says, whatever its format. Any rank may hold any nodes and any elements, or
/// none: an element's nodes may be on other ranks.
struct MeshSlice {
  /// A dimension and a number.
  using Label = std::pair<int, int>;

  /// Elements of one type. Those of the highest dimension in the file are the cells; the others, down to points, only
  /// put vertices, edges and faces in groups. An element may be given several times, with different labels.
  struct Elements {
    int type = 0;  ///< Gmsh's number for it (gmsh/element_kind.h), with the nodes in Gmsh's order
    std::vector<std::int64_t> numbers;
    std::vector<int> lines;           ///< 0 in a binary file
    std::vector<int> labels;          ///< with the type's dimension, a key of `group_tags`
    std::vector<int> entities;        ///< of the geometry; only in version 2 of a Gmsh file that has periods
    std::vector<std::int64_t> nodes;  ///< [element][node]: their numbers
  };

  /// Two periodic sides. Every rank lists the same ones, each with its own share of their nodes' numbers.
  struct Period {
    int line = 0;
    int dimension = 0;
    int side = 0;
    int original_side = 0;
    std::vector<std::array<std::int64_t, 2>> pairs;  ///< a node of the side, and its original
    /// If no rank has pairs, `transform` (4 x 4, by rows) must take `originals` to `copies`.
    std::vector<double> transform;
    std::vector<std::int64_t> copies, originals;
  };

  /// It stands for the cells, faces, edges and vertices whose nodes it has.
  /// Every rank lists the same ones, each with its own share of their nodes' numbers.
  struct NodeSet {
    std::string name;
    int tag = 0;
    std::vector<std::int64_t> nodes;
    std::optional<std::int64_t> id{};
    std::string made_from{};  ///< the name of a group of cells whose nodes these may be
  };

  static constexpr double furthest = 1e60;  ///< beyond any coordinate

  std::string file;
  std::vector<std::int64_t> node_numbers;  ///< any numbers; a node may be given again, at the same place
  std::vector<Point> points;               ///< [node]
  std::vector<Elements> elements;
  /// The groups, by tags above 0, that elements with a label are in; none if it is absent. A rank needs only the labels
  /// of its own elements.
  std::map<Label, std::vector<int>> group_tags;
  std::map<Label, std::string> group_names;    ///< by dimension and tag, in UTF-8; the same on every rank
  std::map<Label, GroupOrigin> group_origins;  ///< likewise
  std::vector<Period> periods;
  bool lists_only_grouped_periods = false;  ///< as Gmsh's version 2 does
  std::vector<NodeSet> node_sets;
  std::vector<Group> unread_groups;  ///< sets that stand for nothing, each with its fault; the same on every rank

  /// Added if there are none yet.
  Elements& elements_of(int type);
};

/// source.file, on every rank. Collective, and throws on every rank.
std::unique_ptr<MappedFile> open_mesh_file(const MeshSource& source, const Communicator& communicator);

}  // namespace lobatto
