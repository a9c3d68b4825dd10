#pragma once

#include <memory>
#include <vector>

#include "operators/cell_differences.h"
#include "physics/heat/forms.h"

namespace lobatto {

/// The terms of a heat model whose coefficients depend on T or t: what HeatForms leaves out. Everything is collective.
class VaryingHeatTerms {
 public:
  /// Their laws serve constant coefficients as well, if more slowly.
  enum class Choice { varying, all_but_face_loads };
  VaryingHeatTerms(const HeatSpaces& spaces, double scale, Choice choice = Choice::varying);

  bool is_empty() const { return cells_.empty() && faces_.empty() && contacts_.empty(); }
  /// Whether some conductivity jumps with T, or nearly.
  bool has_transitions() const { return !with_transitions_.empty(); }
  /// Spreads those jumps over this many degrees on either side.
  void set_blur(double blur);
  void set_instant(const Instant& instant);

  /// Applying the first to T stores the factors of the second, which is then its derivative there.
  struct Balance {
    Form residual;
    std::vector<SubOperator> jacobian;
    Form storage;   ///< the part of the residual that is stored
    Form feedback;  ///< a load: the heat that the Jacobian's negative slopes set free for a rise of 1
  };
  /// `start` is the rise at the start of the step. With `differences`, the residual's cells read the rise from those.
  Balance balance(const std::shared_ptr<Dofs>& dofs, int points, const std::shared_ptr<StoredData>& start,
                  CellDifferences* differences = nullptr) const;

  /// Symmetric parts that are close to the Jacobian at `temperature`, which is on the `fine` Dofs. Contact is left out.
  std::vector<SubOperator> approximation(const Dofs& dofs, int points, const Dofs& fine,
                                         const std::shared_ptr<StoredData>& temperature) const;

 private:
  void add_cells();

  const HeatSpaces* spaces_;
  double scale_;
  std::vector<Patch> cells_;
  std::vector<Patch> with_transitions_;  ///< the cells whose conductivity has any
  std::vector<Patch> faces_;
  std::vector<Patch> contacts_;
  std::shared_ptr<DeviceExpressions> cell_table_;
  std::vector<std::shared_ptr<DeviceExpressions>> face_tables_;
};

}  // namespace lobatto
