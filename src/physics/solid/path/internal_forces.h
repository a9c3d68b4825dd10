#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/systems/load_path.h"

namespace lobatto {

class PressureBlocks;

/// The Jacobian, what stands for it in the test of stability, or a level of the preconditioner.
enum class FormRole { jacobian, stability, approximation };

/// A share of the forces on a solid that depends on its displacement: its material's, those of contact, or its inertia.
/// An Equilibrium balances their sum against the loads. All forces are multiplied by SolidForms::scale().
///
/// A constructor makes its operators, so that they compile together, and applies none. All methods are collective.
class InternalForces {
 public:
  struct Traits {
    bool is_linear = false;
    bool is_symmetric = true;  ///< its Jacobian
    /// The body may buckle or snap, so each static equilibrium is tested for its stability, and each step for a jump.
    bool is_finite_strain = false;
    bool is_smooth = true;  ///< it has no kinks, as contact has; the test for jumps needs that
    /// The forces and the history stay the same if the whole body is moved. Only then may a translation that the
    /// supports share be left out of the displacement that the methods get.
    bool ignores_translation = false;
  };

  InternalForces() = default;
  InternalForces(const InternalForces&) = delete;
  InternalForces& operator=(const InternalForces&) = delete;
  virtual ~InternalForces() = default;

  virtual Traits traits() const = 0;

  /// For all later calls. It is called often, and should be cheap if nothing depends on it.
  virtual void set_level(const LoadLevel& /*level*/) {}

  /// Overwrites every row of r, the fixed ones too, with the forces at u that follow from the accepted history. Where u
  /// is out of range, they are not finite.
  virtual void forces(const Array<double>& u, Array<double>& r) = 0;

  /// The parts of the Jacobian, on the body's own unknowns. It is called once.
  virtual std::vector<SubOperator> jacobian() = 0;
  /// Their symmetric parts, with the same stored data, if the Jacobian is not symmetric.
  virtual std::vector<SubOperator> symmetric_jacobian() { return {}; }
  /// Of a material with pressure unknowns: their blocks among those parts.
  virtual const PressureBlocks* pressure_blocks() const { return nullptr; }
  /// Makes those parts the Jacobian at u. Returns whether they have changed.
  virtual bool linearize(const Array<double>& u) = 0;

  /// Symmetric parts for the preconditioner, at any degree, with `points` quadrature points along a direction. Their
  /// stored data are computed anew whenever the preconditioner is set up, and must not follow linearize().
  virtual std::vector<SubOperator> approximation(const std::shared_ptr<Dofs>& level, int points) = 0;
  /// Makes the last linearize() the state that the approximation is computed from.
  virtual void freeze() {}
  /// Makes the approximation positive definite until the next freeze(). Returns false if it is so already.
  virtual bool relax() { return false; }

  /// For a factorisation: puts the Jacobian's own parts in the place of their approximation. Returns whether it has.
  virtual bool make_exact(Form& /*approximation*/) const { return false; }

  // Contact depends on all the other forces. Only the last term may use these.

  /// Sets the coupling of a form that has the parts of all terms.
  virtual void couple(Form& /*form*/, FormRole /*role*/) {}
  /// An attempt at the present level follows. The accepted equilibrium is at u, and the supports will move by `shift`.
  virtual void begin_attempt(const Array<double>& /*u*/, const Array<double>& /*shift*/) {}
  /// Adds to r, which has all other forces less the loads. Outside an attempt, u is the accepted equilibrium.
  virtual void complete(const Array<double>& /*u*/, Array<double>& /*r*/, bool /*is_attempting*/) {}
  /// Whether the last linearize() is too far from the frozen state for the preconditioner to be worth a try.
  virtual bool outdates_preconditioner() { return false; }

  /// The last word on how the equations are solved.
  virtual void adjust(LinearSystem& /*system*/) {}
  virtual void adjust(NewtonSettings& /*settings*/) const {}

  /// What is wrong with an equilibrium at u that Newton's method has found, if anything is.
  virtual std::optional<StepFault> examine(const Array<double>& /*u*/) { return std::nullopt; }
  /// Makes the history that of the equilibrium at u. An attempt that is not accepted must leave no trace in it.
  virtual void accept(const Array<double>& /*u*/) {}

  /// Adds the arrays that save() fills, with no values.
  virtual void declare(State& /*state*/) const {}
  virtual void save(State& /*state*/) const {}
  virtual void restore(State& /*state*/) {}

  /// Attaches what fields and reports need of the accepted equilibrium.
  virtual void describe(Solution& /*solution*/) {}
};

using InternalForcesList = std::vector<std::unique_ptr<InternalForces>>;

}  // namespace lobatto
