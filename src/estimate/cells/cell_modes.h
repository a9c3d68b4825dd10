#pragma once

#include <span>
#include <vector>

#include "basis/element.h"
#include "basis/lanes.h"

namespace lobatto {

/// Tensor cells and prisms have axes along which their basis is that of a line. These are the last ones.
int first_line_axis(Shape shape);

/// Expands the gradient of a solution, or its flux, in orthogonal polynomials on the reference cell. The squares of the
/// coefficients add up to the mean square.
class CellModes {
 public:
  /// `degree` is the solution's.
  CellModes(Shape shape, int degree);

  /// The one at whose nodes the field must be sampled.
  const Element& element() const { return *element_; }
  double reference_volume() const { return reference_volume_; }

  /// The modes, in sets. The first has those that a solution of one degree less has too, or else the constant. The
  /// others have the top modes, which may be so along some of the line axes.
  struct Set {
    std::vector<int> modes;
    unsigned top_axes = 0;  ///< a bit for each
  };
  const std::vector<Set>& sets() const { return sets_; }

  /// From [node][component] to [component][mode], in place.
  void transform(std::vector<Lanes>& numbers, std::vector<Lanes>& scratch) const;

 private:
  void add_mode(int mode, bool is_top, unsigned top_axes);

  const Element* element_;
  double reference_volume_ = 0;
  int passes_;                  ///< one for each axis of a tensor cell, else one in all
  std::size_t order_ = 0;       ///< of the matrix
  std::vector<double> matrix_;  ///< [mode][node]
  std::vector<Set> sets_{1};
};

}  // namespace lobatto
