#pragma once

#include <array>
#include <vector>

#include "mesh/pairing/outer_face.h"
#include "mesh/pairing/polygon.h"

namespace lobatto {

/// A face as it is seen along the normal at the centre of another face, or of itself. Places in that view have two
/// coordinates across the normal, or one in 2D, and a third of 0.
///
/// The face is covered with tiles that have straight edges. One is exact for a face whose own edges look straight.
/// The tiles always cover the reference cell exactly, so only the places of curved edges are approximate.
class ProjectedFace {
 public:
  struct Tile {
    polygon::Polygon outline;
    /// The places and the reference points are both c[0] + a c[1] + b c[2] + a b c[3], for the tile's own a and b.
    std::array<Point, 4> to_place{}, to_reference{};
  };

  struct Preimage {
    Point reference{};
    double density = 1;  ///< the measure of the reference cell per measure of the view
  };

  /// The faces must outlive this.
  ProjectedFace(const OuterFace& face, const OuterFace& viewer);

  const FaceMap& map() const { return map_; }
  const std::vector<Tile>& tiles() const { return tiles_; }

  /// From the viewer's centre to the point that map() gives this offset.
  Point from_viewer(const Point& offset) const;
  Point place_of(const Point& from_viewer) const { return {dot(from_viewer, axes_[0]), dot(from_viewer, axes_[1]), 0}; }

  static Preimage in_tile(const Tile& tile, const Point& place);
  /// The reference point that is seen exactly at the place, which is in or near the tile.
  Point seen_at(const Tile& tile, const Point& place) const;

 private:
  Point place_at(const Point& reference) const { return place_of(from_viewer(map_(reference).offset)); }
  int tiles_along_an_edge() const;
  Tile make_tile(const Point& corner, double size) const;

  const OuterFace* face_;
  FaceMap map_;
  Point first_node_;  ///< from the viewer's centre
  std::array<Point, 2> axes_{};
  std::vector<Tile> tiles_;
};

}  // namespace lobatto
