#pragma once

#include <memory>
#include <vector>

#include "problem/heat/forms.h"

namespace lobatto {

/// The terms of a heat model whose coefficients depend on T or t: what HeatForms leaves out. Everything is collective.
class VaryingHeatTerms {
 public:
  VaryingHeatTerms(const HeatSpaces& spaces, double scale);

  bool is_empty() const { return cells_.empty() && faces_.empty() && contacts_.empty(); }
  void set_instant(const Instant& instant);

  /// Applying the first to T stores the factors of the second, which is then its derivative there.
  struct Balance {
    Form residual;
    std::vector<SubOperator> jacobian;
  };
  /// The rate of T is shift (T - base).
  Balance balance(const std::shared_ptr<Dofs>& dofs, int points, const std::shared_ptr<StoredData>& base) const;

  /// Symmetric parts that are close to the Jacobian at `temperature`, which is on the `fine` Dofs. Contact is left out.
  std::vector<SubOperator> approximation(const Dofs& dofs, int points, const Dofs& fine,
                                         const std::shared_ptr<StoredData>& temperature) const;

 private:
  void add_cells();

  const HeatSpaces* spaces_;
  double scale_;
  std::vector<Patch> cells_;
  std::vector<Patch> faces_;
  std::vector<Patch> contacts_;
  std::shared_ptr<DeviceExpressions> cell_table_;
  std::vector<std::shared_ptr<DeviceExpressions>> face_tables_;
};

}  // namespace lobatto
