#pragma once

#include <memory>
#include <vector>

#include "operators/cell_differences.h"
#include "physics/heat/forms.h"

namespace lobatto {

/// The terms of a heat model whose coefficients depend on T or t, which HeatForms leaves out. All methods are
/// collective.
class VaryingHeatTerms {
 public:
  /// Which terms to include. The laws also handle constant coefficients, though more slowly.
  enum class Choice { varying, all_but_face_loads };
  /// The cells' geometry is shared with a `twin`, which has the same choice.
  VaryingHeatTerms(const HeatSpaces& spaces, double scale, Choice choice = Choice::varying,
                   const VaryingHeatTerms* twin = nullptr);

  bool is_empty() const { return cells_.empty() && faces_.empty() && contacts_.empty(); }
  /// Whether some conductivity jumps with T, or nearly.
  bool has_transitions() const { return !with_transitions_.empty(); }
  /// Smooths the conductivity's jumps over `width` degrees on either side.
  void set_smoothing(double width);
  void set_stage_time(const StageTime& stage_time);

  /// Applying `residual` to a rise also stores the factors of `jacobian`, which is then the derivative at that rise.
  struct Balance {
    Form residual;
    std::vector<SubOperator> jacobian;
    Form storage;   ///< the heat storage term of the residual
    Form feedback;  ///< a load: the heat that the Jacobian's negative slopes release for a rise of 1
  };
  /// `start` is the rise at the start of the step. If `differences` is given, the residual's cell terms read the rise
  /// from it.
  Balance balance(const std::shared_ptr<Dofs>& dofs, int points, const std::shared_ptr<StoredData>& start,
                  CellDifferences* differences = nullptr) const;

  /// Symmetric parts that are close to the Jacobian at `temperature`, which is on the `fine` Dofs. Contact is left out.
  std::vector<SubOperator> approximation(const Dofs& dofs, int points, const Dofs& fine,
                                         const std::shared_ptr<StoredData>& temperature) const;

 private:
  void add_cells(const VaryingHeatTerms* twin);

  const HeatSpaces* spaces_;
  double scale_;
  std::vector<Patch> cells_;
  std::vector<Patch> with_transitions_;  ///< the cells whose conductivity has transitions
  std::vector<Patch> faces_;
  std::vector<Patch> contacts_;
  std::shared_ptr<DeviceExpressions> cell_table_;
  std::vector<std::shared_ptr<DeviceExpressions>> face_tables_;
};

}  // namespace lobatto
