#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "mesh/read/gmsh/records.h"

namespace lobatto::gmsh {

/// Each is [first, end) among the file's nodes, in its order.
using NodeRanges = std::vector<std::array<std::int64_t, 2>>;

/// What a Gmsh file says, but for its nodes, elements and pairs of periodic nodes: of those, only where they are.
struct Outline {
  std::map<MeshSlice::Label, std::vector<int>> group_tags;  ///< of version 4's entities
  std::map<MeshSlice::Label, std::string> group_names;
  std::vector<MeshSlice::Period> periods;
  /// [period]: the nodes of its side and of the original, if it lists no pairs.
  std::vector<std::pair<NodeRanges, NodeRanges>> side_nodes;
  bool has_periodic_section = false;
  bool is_version_2 = false;
  int model_dimension = 0;  ///< of the geometry that was meshed, if the file tells

  std::vector<Run> runs;
  std::array<std::int64_t, Run::series_count> totals{};

  std::int64_t total(Run::Series series) const { return totals[series]; }
};

/// Passes once through version 2.2 or 4.1, text or binary, and holds little of it at a time. $Periodic is read only
/// `with_links`. If it throws, `outline` has the runs up to the fault, which may hide an earlier one.
void skim(const std::string& name, const MappedFile& file, bool with_links, int ranks, Outline& outline);

}  // namespace lobatto::gmsh
