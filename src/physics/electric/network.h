#pragma once

#include <cstddef>
#include <vector>

namespace lobatto {

/// The body as its terminals see it: a conductance, or a capacitance, between each pair of them and from each to
/// ground.
///
/// The matrix is not kept, since its diagonal would round a weak link to ground away beside a strong link to another
/// terminal. The links are eliminated by star-mesh transforms, which subtract nothing, and so keep every digit at any
/// contrast (Grassmann, Taksar and Heyman, Operations Research 33, 1985).
class Network {
 public:
  /// `responses[j]` is what each terminal puts in, and last what the ground does, when j is at 1 and the rest at 0.
  explicit Network(const std::vector<std::vector<double>>& responses);

  /// The sum of a terminal's links.
  double diagonal(std::size_t terminal) const;

  /// The voltages at which the terminals put in these totals. Each must have a path to ground.
  std::vector<double> voltages(const std::vector<double>& totals) const;

  /// The same network, with each terminal also tied to ground by this part of its diagonal.
  Network with_shunts(double part) const;

  /// The matrix of the first terminals, row by row, while the others float.
  std::vector<double> matrix(std::size_t ports) const;

 private:
  /// Replaces the last terminal by links between its neighbours.
  void eliminate_last();

  std::vector<std::vector<double>> links_;  ///< symmetric, with 0 on the diagonal
  std::vector<double> to_ground_;
};

}  // namespace lobatto
