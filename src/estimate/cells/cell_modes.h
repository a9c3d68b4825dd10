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

  /// The top modes are those that a solution of one degree less lacks, but never the constant. The middle ones are of
  /// the two degrees below, from degree 4 on.
  enum class Band { low, middle, top };
  /// The modes of one band. Top modes are also told apart by the line axes along which they are so.
  struct Set {
    Band band;
    std::vector<int> modes;
    unsigned top_axes = 0;  ///< a bit for each
  };
  const std::vector<Set>& sets() const { return sets_; }

  /// From [node][component] to [component][mode], in place.
  void transform(std::vector<Lanes>& numbers, std::vector<Lanes>& scratch) const;

 private:
  void add_mode(int mode, Band band, unsigned top_axes);

  const Element* element_;
  double reference_volume_ = 0;
  int passes_;                  ///< one for each axis of a tensor cell, else one in all
  std::size_t order_ = 0;       ///< of the matrix
  std::vector<double> matrix_;  ///< [mode][node]
  std::vector<Set> sets_;
};

}  // namespace lobatto
