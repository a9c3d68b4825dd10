#pragma once

#include <span>
#include <vector>

#include "mesh/check/touch/touches.h"
#include "mesh/topology/number_index.h"

namespace lobatto::touch {

/// Two lists of this rank's outer faces. No vertex of the one is merged with a vertex of the other.
using FacesApart = std::array<std::vector<Entity>, 2>;

/// Merges the vertices of a surface that coincide. Of each set, the one with the least number stays. The tolerance is
/// twice the widest hairline that the touches show, so a joint is closed all over or not at all, and where the parts
/// touch exactly, nothing else is closed. All is collective.
class VertexMerger {
 public:
  VertexMerger(const Surface& surface, const Touches& touches, std::span<const FacesApart> apart);

  /// How many vertices go, over all ranks.
  std::int64_t count() const { return count_; }
  /// The widest hairline.
  double gap() const { return gap_; }

  /// Renumbers and moves the vertices of the surface's mesh, which ends the use of the surface and its topology. The
  /// other nodes of curved cells follow. Returns this rank's share of the places where two curved cells now have the
  /// same vertices, but disagree on the shape between them.
  std::vector<Point> apply(Mesh& mesh) const;

  /// Replaces any rank's global numbers of vertices by those that stay. Other numbers, -1 among them, are kept.
  void renumber(std::span<std::int64_t* const> numbers) const;

 private:
  struct Merger {
    std::int64_t vertex = 0;
    std::int64_t survivor = 0;
    Point at{};  ///< of the survivor
  };

  /// For each number, its merger; one with no survivor if it has none.
  std::vector<Merger> mergers_of(const std::vector<std::int64_t>& numbers) const;

  Communicator communicator_;
  NumberIndex index_;            ///< of the vertices whose numbers hash to this rank
  std::vector<Merger> mergers_;  ///< by that index; a survivor has one too
  std::int64_t count_ = 0;
  double gap_ = 0;
};

}  // namespace lobatto::touch
