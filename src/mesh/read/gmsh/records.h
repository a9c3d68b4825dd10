#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "mesh/read/element_kind.h"
#include "mesh/read/gmsh/scanner.h"
#include "mesh/read/slice.h"

namespace lobatto::gmsh {

constexpr std::string_view save_again = "Save the mesh from Gmsh as version 4.1 or 2.2 (gmsh -format msh41).";

/// Records of one kind that follow each other in the file, with all that a rank needs to read them.
struct Run {
  /// The digit is the format's version.
  enum Kind { nodes_2, parametric_nodes_2, node_numbers_4, points_4, elements_2, elements_4, node_pairs };
  /// Records that are counted, and shared out, together. Version 4's points go to the ranks that have their numbers.
  enum Series { nodes, points, elements, pairs, series_count };

  Kind kind = nodes_2;
  int type = 0;                   ///< of elements
  int label = 0;                  ///< the entity of version 4's elements, or the period of pairs
  int extras = 0;                 ///< a point's parameters, or an element's tags
  std::int64_t under_header = 0;  ///< how many more of version 2's binary elements have this type and so many tags
  Scanner::Bookmark start{};
  std::int64_t first = 0;  ///< in its series
  std::int64_t count = 0;

  Series series() const;
};

/// The kinds of element that have been met.
class ElementKinds {
 public:
  /// Throws an input error at the scanner's place if we do not read that type.
  const ElementKind& of(int type, const Scanner& in);

 private:
  std::map<int, ElementKind> kinds_;
};

int read_dimension(Scanner& in);

/// A negative tag only reverses its entity.
int read_unsigned_tag(Scanner& in);

/// Moves past a run that starts at the scanner's place, reading as little as it can. It leaves in `run` the header of
/// version 2's last binary element, for the next run.
void skip_run(Scanner& in, Run& run, ElementKinds& kinds);

/// Adds a run's records to the slice, which must have the file's periods.
void read_run(Scanner& in, Run run, ElementKinds& kinds, MeshSlice& slice);

/// What the tags of a run of version 2's elements say.
struct PartitionsOfRun {
  std::set<int> owners;
  bool has_ghosts = false;  ///< some element is a ghost cell of another partition too
};
PartitionsOfRun partitions_of_run(Scanner& in, Run run, ElementKinds& kinds);

}  // namespace lobatto::gmsh
