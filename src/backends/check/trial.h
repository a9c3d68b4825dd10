// A term on a few made-up cells, with seeded random numbers in all its fields.
#pragma once

#include <utility>
#include <vector>

#include "backends/term.h"

namespace lobatto {

struct TrialField {
  /// As FieldArgument has them on a CPU with one lane. An output's are what it holds beforehand. All are exact in FP32.
  std::vector<double> numbers;
  std::vector<int> nodes;  ///< with gaps where a mask would be 0
  int exclusive_count = 0;
};

struct TermTrial {
  TermSpec spec;
  int cells = 0;
  std::vector<std::pair<int, int>> ranges;  ///< the cells that the term is applied to
  std::vector<TrialField> inputs, outputs;
  // These are the PointArgument of a term at points.
  std::vector<int> point_offsets;
  std::vector<double> point_coordinates, point_weights;
};

/// The same spec gives the same trial.
TermTrial make_trial(TermSpec spec);

/// The trial with each input changed at random, by about `share` of itself.
TermTrial perturbed(TermTrial trial, double share, unsigned seed);

}  // namespace lobatto
