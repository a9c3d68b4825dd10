// What a cell remembers of its parent. That is enough to find what hangs, on any partition.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "mesh/hanging.h"
#include "mesh/plex/distribute.h"
#include "mesh/refine/refinement_pattern.h"

namespace lobatto::halving {

/// An entity of a reference cell.
struct Site {
  int dimension = 0;
  int index = 0;
};

/// A child in one of the patterns that cut a cell.
struct ChildKind {
  Shape shape = Shape::point;
  std::vector<Midpoint> vertices;
  std::vector<Site> vertex_sites;  ///< [vertex]: the parent's entity that it lies in the middle of
  std::vector<Site> face_sites;    ///< [face]: the parent's entity that it lies inside
};

/// [pattern][child], as in refinement_patterns().
const std::vector<std::vector<ChildKind>>& child_kinds(Shape parent);

/// A cell's row of a table that has these as its values, bit for bit.
struct Lineage {
  Shape parent = Shape::point;  ///< a point if the cell has none
  std::int16_t pattern = 0;
  std::int16_t child = 0;
  std::array<std::int64_t, 8> vertices{};  ///< the parent's, by their global numbers

  /// `table` is empty if no cell has a parent.
  static Lineage of(const CellData& table, int block, int cell);
  void append_to(std::vector<double>& rows) const;

  const ChildKind& kind() const { return child_kinds(parent)[pattern][child]; }
};

/// Null if nothing hangs. Collective.
std::shared_ptr<const HangingEntities> find_hanging(const Mesh& mesh, CellData lineage);

}  // namespace lobatto::halving
