// Cuts two sets of outer faces into the segments that they have in common. Each slave face looks along the normal at
// its centre, and clips the master faces that it sees (Puso and Laursen, Comput. Methods Appl. Mech. Engrg. 193, 2004).
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "base/exchange.h"
#include "mesh/pairing/outer_face.h"

namespace lobatto {

/// Which faces are paired. Of two limits that a slave and a master give, the gap has the wider, and the overlap the
/// narrower. They apply at the centre of the segment.
struct PairingLimits {
  using Distance = std::function<double(const FaceSummary& face)>;
  static double unlimited(const FaceSummary& /*face*/) { return std::numeric_limits<double>::infinity(); }

  Distance gap = unlimited;  ///< the search takes longer, the further it reaches; it also bounds the overlap
  Distance overlap = unlimited;
  double least_cosine = 0.5;  ///< of the angle between a slave's normal and the reverse of a master's
};

/// The part of a slave face that lies opposite one master face.
struct FaceSegment {
  int master = 0;   ///< into FacePairing::masters()
  double area = 0;  ///< as the slave sees it, and without the weight of an axisymmetric mesh
  double gap = 0;   ///< at its centre; negative where the bodies overlap
};

/// A quadrature point of a segment.
struct PairedPoint {
  double weight = 0;  ///< a length or area of the slave face, times 2 pi x on an axisymmetric mesh
  Point on_slave{};   ///< in the face's own reference cell
  Point on_master{};  ///< likewise; beside a curved edge it may be just outside
  Point position{};   ///< on the slave face
  Point offset{};     ///< from there to the master face, along the normal at the slave's centre
  Point normal{};     ///< of the slave face: outward, of length 1
  Point master_normal{};

  /// Negative where the bodies overlap.
  double gap() const { return dot(offset, normal); }
};

/// The segments of this rank's slave faces, with copies of the master faces that they need from any rank. Where a slave
/// sees several layers of masters, only the nearest counts. The two sets may have faces in common.
class FacePairing {
 public:
  /// `slaves` and `masters` are this rank's outer faces. The mesh must fill its space, and outlive this. Collective.
  FacePairing(const Mesh& mesh, std::span<const Entity> slaves, std::span<const Entity> masters,
              const PairingLimits& limits);

  const Mesh& mesh() const { return *mesh_; }
  /// All that were given, in that order.
  const std::vector<OuterFace>& slaves() const { return slaves_; }
  const std::vector<OuterFace>& masters() const { return masters_; }
  const std::vector<FaceSegment>& segments(int slave) const { return segments_[slave]; }

  /// A rule for products of two shape functions of this degree. It is exact on flat triangles and parallelograms, and
  /// close to that on other flat quadrilaterals. Any thread may call it.
  std::vector<PairedPoint> points(int slave, const FaceSegment& segment, int degree) const;

  /// The pair for one reference point of the slave face, if it lies in the segment. It has only `on_master` and
  /// `offset`.
  std::optional<PairedPoint> opposite(int slave, const FaceSegment& segment, const Point& reference) const;

  /// [master]: reply(face), as the rank that has the face gives it. Collective.
  template <class Reply>
  auto ask_masters(const Reply& reply) const {
    return ask_ranks(mesh_->communicator, std::vector<FaceSummary>(masters_.begin(), masters_.end()),
                     std::mem_fn(&FaceSummary::rank), reply);
  }

  /// Drops the segments that `is_unwanted` accepts, and then the masters that no segment has.
  void remove_segments(const std::function<bool(int slave, const FaceSegment& segment)>& is_unwanted);

 private:
  const Mesh* mesh_;
  std::vector<OuterFace> slaves_, masters_;
  std::vector<std::vector<FaceSegment>> segments_;
};

}  // namespace lobatto
