#pragma once

#include <cstdint>
#include <vector>

#include "base/archive.h"
#include "basis/dense.h"
#include "mesh/pairing/face_pairing.h"
#include "space/space.h"

namespace lobatto {

/// The values that the masters' field gives to the nodes of one slave face, whatever the faces beside it get. Where the
/// masters cover enough of the face to decide them, they are those of its L2 projection. Otherwise, the nodes that lie
/// on a master take its value there.
struct FaceProjection {
  Shape shape = Shape::point;
  Point centre{};
  Point normal{};
  std::vector<std::int64_t> nodes;    ///< global numbers, in the order of the face's element
  std::vector<Point> positions;       ///< [node], from the first
  std::vector<dense::Row> mass;       ///< [node][node], over the covered part; empty if it is no L2 projection
  std::vector<std::int64_t> masters;  ///< global numbers
  std::vector<dense::Row> values;     ///< [node][master]; a row is empty if its node gets no value
  /// [node]: its weight in the mean over the faces at the node, which is the inverse of the variance of its value.
  dense::Row trust;

  bool is_projected() const { return !mass.empty(); }
  void copy(Archive& archive) { archive(shape, centre, normal, nodes, positions, mass, masters, values, trust); }
};

struct FaceProjections {
  std::vector<FaceProjection> faces;                   ///< of this rank's slave faces that have segments
  std::vector<std::vector<std::int32_t>> local_nodes;  ///< [face]
  std::vector<std::int64_t> masters;  ///< the nodes that cannot be slaves, since these faces need them; some repeat
};

/// Where `bridges_gap[slave]`, the masters' field is continued across the gap to the slave face, with the mean gradient
/// of each master's cell. So a field that is linear in space, such as a rotation, is passed on exactly. Collective.
FaceProjections project_on_faces(const FacePairing& pairing, const Space& space, const std::vector<bool>& bridges_gap);

}  // namespace lobatto
