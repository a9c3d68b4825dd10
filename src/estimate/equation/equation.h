// What the estimators know of a case's physics, apart from what the rules of its keys say.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "estimate/evidence.h"

namespace lobatto {

enum class EquationKind {
  diffusion,  ///< -div k grad u = f
  solid,
  curl
};

/// What a field is to its equation. The flux is the modulus times the gradient, and the power is their product.
enum class FieldRole { other, unknown, gradient, flux, power };

/// A physics' own names for the parts of its equation.
struct EquationNames {
  EquationKind kind{};
  std::string_view unknown;  ///< a field
  std::string_view flux;     ///< a field: the flux itself, or else the gradient
  std::string_view modulus;  ///< a key of `materials`; for `curl`, the inverse of the modulus
  std::string_view fixed;    ///< the key of `boundaries` that gives the unknown
  std::string_view flow;     ///< the report that sums the flux through a boundary
  /// The keys that make their faces move as one, or have one value, which is solved for.
  std::vector<std::string_view> terminals{};
  std::vector<std::pair<std::string_view, FieldRole>> derived_fields{};
};

/// A material at one point, taken as isotropic.
struct Moduli {
  double modulus = 1;  ///< a conductivity, or Young's modulus
  double poisson = 0;
  bool yields = false;
};

/// One physics of a case. The evidence must outlive it.
class Equation {
 public:
  /// Collective.
  Equation(const Evidence& evidence, const Physics& physics);

  /// Near an edge, the electric field of a cavity's mode is the gradient of a voltage. This is that voltage's equation.
  Equation as_electrostatic() const;

  const Evidence& evidence() const { return *evidence_; }
  const Physics& physics() const { return *physics_; }
  const EquationNames& names() const { return *names_; }
  bool is(EquationKind kind) const { return names_->kind == kind; }
  /// Whether the evidence's solution is this equation's own. In a coupled case, only that of heat is.
  bool is_solved_for() const;
  /// Null if there is none.
  const Field* field(std::string_view name) const;
  /// The role of the field that an answer reads; `other` if it reads none.
  FieldRole role_of(const Answer& answer) const;

  /// The time of the loads.
  double time() const;
  /// What stands in for T in a formula: the middle of the solution's range.
  double temperature() const { return temperature_; }
  const Value& material(const Entity& cell) const;
  /// A member of an entry of the case, roughly. Of a list or a matrix, it is the mean of the diagonal. It is `absent`
  /// if there is no such member, or if it is not finite.
  double number(const Value& entry, std::string_view key, const Point& at, double absent = 0) const;
  Moduli moduli(const Entity& cell, const Point& at) const;

 private:
  const Evidence* evidence_;
  const Physics* physics_;
  const EquationNames* names_;
  double temperature_ = 0;
};

const EquationNames& equation_names(const Physics& physics);

/// The case's physics, or the parts of a coupled one. A fit has none.
std::vector<const Physics*> governing_physics(const Case& input);

/// Whether the answer is one of this physics. In a coupled case, an energy is that of heat.
bool belongs_to(const Answer& answer, const Physics& physics, const Case& input);

/// Whether it is the largest or least value of a field, or that at a point.
bool is_pointwise(const Answer& answer);

/// The cells' shares in an error, ready to be added to: other estimates no longer share them.
CellNumbers& own_shares(ErrorEstimate& estimate, const Mesh& mesh);

/// The numbers and formulas in a value of a case, in its order.
std::vector<const Expression*> expressions_in(const Value& value);

}  // namespace lobatto
