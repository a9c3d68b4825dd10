#pragma once

#include <memory>
#include <vector>

#include "model/forms/patch.h"
#include "model/scalar/spaces.h"
#include "model/scalar/tie_resistances.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// The integral of scale (v - v') (u - u') / R over a patch whose expression is R. A prime marks the other side of the
/// face. `face_factors`, if given, multiplies the integral on each face.
SubOperator contact_part(const ScalarSpaces& spaces, const Patch& faces, const Dofs& dofs, int points, double scale,
                         std::shared_ptr<StoredData> face_factors = nullptr);

/// A model's contacts, softened for a preconditioner. Where a joint conducts far better than the cells beside it, a
/// smoother damps only the jump, and not the value that both sides have in common. So each face's conductance is
/// multiplied by a factor s² <= 1 that makes it match its cells. The preconditioner B then becomes P B P, where P
/// multiplies jumps by s. All methods are collective.
class SoftContacts {
 public:
  /// `metrics` must already be multiplied by `scale`.
  SoftContacts(const ScalarSpaces& spaces, const ScalarSpaces::Level& fine, CellMetrics metrics, double scale);

  /// Resistances are evaluated at this time, and at the model's typical temperature.
  void set_time(double time);
  void add_parts(Form& form, int points) const;
  /// Wraps the preconditioner B as P B P. This object must outlive the result.
  std::unique_ptr<Preconditioner> adapt(std::unique_ptr<Preconditioner> inner);

 private:
  class Adapted;
  struct Joint {
    const Contact* contact;
    std::shared_ptr<DeviceExpressions> table;
    Patch faces;
    std::shared_ptr<std::vector<double>> face_factors;
  };

  /// [node]: the largest trace of the metrics of the cells around it, on any side; 0 away from joints.
  std::vector<double> stiffness_at_nodes() const;
  /// Sets the factor s² of each of the joint's faces, and lowers `at_nodes` to the least factor of a node's faces.
  void find_factors(const Joint& joint, const std::vector<double>& stiffness, std::vector<double>& at_nodes) const;
  /// Finds all factors, and returns the weights of kernels::CloseJumps; empty if no face is softened.
  std::vector<double> soften();

  const ScalarSpaces* spaces_;
  const ScalarSpaces::Level* fine_;
  CellMetrics metrics_;
  double scale_;
  double time_ = 0;
  std::vector<Joint> joints_;
  SoftTies ties_;
};

}  // namespace lobatto
