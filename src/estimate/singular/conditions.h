#pragma once

#include <cmath>
#include <vector>

#include "estimate/equation/equation.h"
#include "estimate/singular/neighbourhood.h"

namespace lobatto {

/// What a case says of one face, at a point of it.
struct FaceCondition {
  Point fixed_axes{};  ///< 1 along each axis in which the unknown is fixed; along all, for a scalar
  bool fixes_normal = false;
  double fixed_value = NAN;  ///< of a scalar, if it is the same all over the face

  Point load{};  ///< a force, or a flux in the first entry. A total stands for its density
  double pressure = 0;
  bool is_loaded = false;
  bool has_unknown_density = false;  ///< a load is a total, or follows from the solution
  bool has_uneven_load = false;
  double ambient = NAN;  ///< if the face exchanges heat
  double film = 0;       ///< that heat per area is `from_ambient` less `film` times the temperature
  double from_ambient = 0;

  bool hangs = false;  ///< it is an inner face, but a finer or a coarser one lies against it
  bool is_tied = false;
  bool may_touch = false;  ///< it has a sliding contact
  bool is_periodic = false;

  bool fixes_any() const { return fixes_normal || fixed_axes != Point{}; }
  /// A flux or a load, without the components that the support takes.
  Point free_part(Point flux, const Point& normal) const;
};

/// An entry of `boundaries`, with the groups that it means to one equation.
struct BoundEntry {
  const Value* keys = nullptr;
  std::vector<const Group*> held{};    ///< where it fixes the unknown, or makes a terminal
  std::vector<const Group*> loaded{};  ///< where it has any other condition
};

/// The conditions of one equation, which must outlive this object.
class Conditions {
 public:
  explicit Conditions(const Equation& equation);

  const Equation& equation() const { return *equation_; }
  const Mesh& mesh() const { return equation_->evidence().mesh; }
  const std::vector<BoundEntry>& entries() const { return entries_; }
  /// If not, faces may meet that do not share their vertices.
  bool is_conforming() const { return !mesh().hanging && tied_.empty() && touching_.empty(); }

  /// An inner face has its conditions on one of its sides alone.
  FaceCondition on_face(const Entity& face, const Point& at) const;
  /// Whether the unknown is given all over the cell.
  bool holds(const Entity& cell) const;
  /// The part of a load at a point that no support or rigid face takes. `cells` are this rank's there. Collective.
  Point unsupported_part(Point load, const Point& at, std::span<const TouchingCell> cells) const;

 private:
  void add_fixed(const Value& entry, FaceCondition& condition) const;
  void add_loads(const Value& entry, const Point& at, FaceCondition& condition) const;
  void add_exchange(const Value& record, const Point& at, FaceCondition& condition) const;
  bool is_load(const Value& member) const;
  bool holds_all(const BoundEntry& entry) const;

  const Equation* equation_;
  std::vector<BoundEntry> entries_;
  std::vector<const Group*> tied_, touching_;
};

/// Whether one of the groups has this dimension and this member.
bool has_member(std::span<const Group* const> groups, int dimension, const Entity& entity);

}  // namespace lobatto
