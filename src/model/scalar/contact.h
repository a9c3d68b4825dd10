#pragma once

#include <memory>
#include <vector>

#include "model/forms/patch.h"
#include "model/scalar/spaces.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// The integral of scale (v - w) (u - u') / R over a patch whose expression is R; on each face, times its `share`.
SubOperator contact_part(const ScalarSpaces& spaces, const Patch& faces, const Dofs& dofs, int points, double scale,
                         std::shared_ptr<StoredData> shares = nullptr);

/// A model's contacts for a preconditioner. Where a joint conducts far better than the cells beside it, a smoother sees
/// only the jump, and leaves the common value there alone. So each face gets only the share s² of its conductance that
/// matches its cells, and the preconditioner B becomes P B P, where P multiplies jumps by s. Everything is collective.
class SoftContacts {
 public:
  /// `metrics` have `scale` in them.
  SoftContacts(const ScalarSpaces& spaces, const ScalarSpaces::Level& fine, CellMetrics metrics, double scale);

  /// A resistance is taken at this time, and at the model's typical temperature.
  void set_time(double time);
  void add_parts(Form& form, int points) const;
  /// This must outlive the result.
  std::unique_ptr<Preconditioner> adapt(std::unique_ptr<Preconditioner> inner);

 private:
  class Adapted;
  struct Joint {
    const Contact* contact;
    std::shared_ptr<DeviceExpressions> table;
    Patch faces;
    std::shared_ptr<std::vector<double>> shares;
  };

  /// [node]: the largest trace of the metrics of the cells around it, on any side; 0 away from joints.
  std::vector<double> stiffness_at_nodes() const;
  /// Sets the joint's shares, and lowers those of its nodes to them.
  void find_shares(const Joint& joint, const std::vector<double>& stiffness, std::vector<double>& at_nodes) const;
  /// Finds all shares, and returns the weights of CloseJumps; none if no face is softened.
  std::vector<double> soften();

  const ScalarSpaces* spaces_;
  const ScalarSpaces::Level* fine_;
  CellMetrics metrics_;
  double scale_;
  double time_ = 0;
  std::vector<Joint> joints_;
};

}  // namespace lobatto
