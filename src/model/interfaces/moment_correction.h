#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/interfaces/face_projection.h"

namespace lobatto {

/// One master's share in the value of one slave, by their global numbers.
struct MortarTerm {
  std::int64_t slave = 0;
  std::int64_t master = 0;
  double weight = 0;
};

/// What a node of a slave face does in a tie.
struct TiedNode {
  bool is_slave = false;  ///< if not, it keeps a value of its own
  bool corrects = false;  ///< it is a slave, and on no crease
  double integral = 0;    ///< of its shape function, over all the projected faces
};

/// A projected face, with what its nodes do.
struct TiedFace {
  FaceProjection projection;
  std::vector<TiedNode> nodes;
};

/// The terms that make up for the moments which the slaves lose, when they take the mean of their faces' projections
/// or keep their own values. Around each vertex, the slaves get the least change that restores the moments against the
/// polynomials below this degree, or as many of the lowest as they can. So a uniform flux or traction passes exactly,
/// and the rates of convergence are those of a conforming mesh. Any rank may get any term. Collective.
std::vector<MortarTerm> moment_corrections(const Communicator& communicator, std::vector<TiedFace> faces, int degree);

}  // namespace lobatto
