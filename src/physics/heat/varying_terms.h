#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "operators/cell_differences.h"
#include "physics/heat/carried_terms.h"
#include "physics/heat/nodal_melting.h"

namespace lobatto {

/// The terms of a heat model whose coefficients depend on T or t, and those of moving materials, which HeatForms leaves
/// out. All methods are collective.
class VaryingHeatTerms {
 public:
  /// Which terms to include. The laws also handle constant coefficients, though more slowly.
  enum class Choice { varying, all_but_face_loads };
  /// The cells' geometry is shared with a `twin`, which has the same choice. The new terms then serve only for
  /// approximation().
  VaryingHeatTerms(const HeatSpaces& spaces, double scale, Choice choice = Choice::varying,
                   const VaryingHeatTerms* twin = nullptr);

  bool is_empty() const { return cells_.empty() && faces_.empty() && contacts_.empty() && !carried_ && !melting_; }
  /// Whether some conductivity jumps with T, or nearly.
  bool has_transitions() const { return !with_transitions_.empty(); }
  /// Smooths the conductivity's jumps, and the latent heat that is carried, over `width` degrees on either side.
  void set_smoothing(double width);
  void set_stage_time(const StageTime& stage_time);

  /// `start` is the rise at the start of the step. If `differences` is given, the residual's terms of conduction
  /// read the rise from it.
  HeatBalance balance(const std::shared_ptr<Dofs>& dofs, int points, const std::shared_ptr<StoredData>& start,
                      CellDifferences* differences = nullptr) const;

  /// Symmetric parts that are close to the Jacobian at `temperature`, which is on the `fine` Dofs. Contact and melting
  /// at the nodes are left out.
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
  std::optional<CarriedHeatTerms> carried_;
  std::optional<NodalMeltingTerms> melting_;
  std::shared_ptr<DeviceExpressions> cell_table_;
  std::vector<std::shared_ptr<DeviceExpressions>> face_tables_;
};

}  // namespace lobatto
