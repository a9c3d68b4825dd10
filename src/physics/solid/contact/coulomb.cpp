#include "physics/solid/contact/coulomb.h"

#include <algorithm>
#include <cmath>

#include "kernels/dual.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// Along a direction that a support drags, friction acts through the stiffness alone, so that must be high.
constexpr double dragged_stiffening = 100;

/// A point can touch unless its supports leave it less than this part of the normal.
constexpr double least_free_normal = 0.1;

template <class T>
using Triple = std::array<T, 3>;

template <class T>
Triple<T> triple_of(const Point& point) {
  return {T(point[0]), T(point[1]), T(point[2])};
}

template <class T>
T inner(const Triple<T>& a, const Triple<T>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// a + factor b
template <class T>
Triple<T> moved_by(const Triple<T>& a, const T& factor, const Triple<T>& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

template <class T>
Triple<T> through_block(const PointBlock& block, const Triple<T>& vector) {
  const auto row = [&](int i) { return inner(triple_of<T>({block[i], block[i + 1], block[i + 2]}), vector); };
  return {row(0), row(3), row(6)};
}

/// The directions at a point. Its free tangents are square to the normal, and no support holds them.
template <class T>
struct ContactFrame {
  ContactFrame(const PointBlock& projector, const Triple<T>& unit)
      : free(&projector),
        normal(unit),
        free_normal(through_block(projector, unit)),
        square(inner(free_normal, free_normal)) {}

  Triple<T> tangential(const Triple<T>& vector) const { return moved_by(vector, -inner(normal, vector), normal); }

  Triple<T> along_free_tangents(const Triple<T>& vector) const {
    return moved_by(through_block(*free, vector), -inner(free_normal, vector) / square, free_normal);
  }

  /// The part of a motion that friction resists.
  Triple<T> rubbing(const Triple<T>& vector, bool is_dragged) const {
    return is_dragged ? tangential(vector) : along_free_tangents(vector);
  }

  const PointBlock* free;
  Triple<T> normal, free_normal;
  T square;
};

double shear_stiffness(const CoulombLaw& law) { return law.stiffness * (law.is_dragged ? dragged_stiffening : 1); }

/// CoulombLaw::Trial, for any kind of number.
template <class T>
struct TrialForce {
  TrialForce(const CoulombLaw& law, const Triple<T>& residual, const Triple<T>& motion) {
    find_gap(law, motion);
    const ContactFrame<T> frame(law.free, normal);
    can_touch = kernels::value_of(frame.square) > least_free_normal * least_free_normal;
    if (!can_touch) return;
    push = inner(frame.free_normal, residual) / frame.square - T(law.stiffness) * gap;
    slip = frame.rubbing(moved_by(motion, T(-1), triple_of<T>(law.stuck_at)), law.is_dragged);
    // Along the tangents that are held, the last force takes the place of the residual.
    const Triple<T> last = triple_of<T>(law.last_force);
    shear = moved_by(frame.tangential(last), T(1), frame.along_free_tangents(moved_by(residual, T(-1), last)));
    shear = moved_by(shear, T(-shear_stiffness(law)), slip);
  }

  void find_gap(const CoulombLaw& law, const Triple<T>& motion) {
    using std::sqrt;
    normal = triple_of<T>(law.normal);
    gap = T(law.gap) + inner(normal, motion);
    if (law.radius == 0) return;
    // The change of the distance is formed so that a small motion keeps its digits.
    const Triple<T> arm = triple_of<T>(law.arm), reach = moved_by(arm, T(1), motion);
    const T distance = sqrt(inner(reach, reach));
    gap = T(law.gap) + inner(moved_by(arm, T(1), reach), motion) / (distance + T(length_of(law.arm)));
    normal = moved_by(triple_of<T>({}), T(1) / distance, reach);
  }

  T gap{0}, push{0};
  Triple<T> normal{}, shear = triple_of<T>({}), slip = triple_of<T>({});
  bool can_touch = false;
};

template <class T, class Found>
Triple<T> projected_force(const Found& found, double friction, Touch touch) {
  using std::sqrt;
  if (touch == Touch::open) return triple_of<T>({});
  const Triple<T> pressing = moved_by(triple_of<T>({}), found.push, found.normal);
  if (friction == 0) return pressing;
  if (touch == Touch::sticking) return moved_by(pressing, T(1), found.shear);
  return moved_by(pressing, T(friction) * found.push / sqrt(inner(found.shear, found.shear)), found.shear);
}

}  // namespace

Point product_of(const PointBlock& block, const Point& vector) { return through_block(block, vector); }

void add_square(PointBlock& block, double factor, const Point& vector) {
  for (int k = 0; k < 9; ++k) block[k] += factor * vector[k / 3] * vector[k % 3];
}

CoulombLaw::Trial CoulombLaw::trial(const Point& residual, const Point& motion) const {
  const TrialForce<double> found(*this, residual, motion);
  return {found.gap, found.normal, found.push, found.shear, found.slip, found.can_touch};
}

Touch CoulombLaw::touch_of(const Trial& found) const {
  if (!found.can_touch || !(found.push > 0)) return Touch::open;
  return friction > 0 && length_of(found.shear) <= friction * found.push ? Touch::sticking : Touch::slipping;
}

Point CoulombLaw::force(const Trial& found, Touch touch) const {
  return projected_force<double>(found, friction, touch);
}

CoulombLaw::Slopes CoulombLaw::slopes(const Point& residual, const Point& motion, Touch touch) const {
  Slopes result;
  if (touch == Touch::open) return result;
  using Number = kernels::Dual<double, 6>;
  Triple<Number> pushing{}, moving{};
  for (int i = 0; i < 3; ++i) {
    pushing[i] = Number::variable(residual[i], i);
    moving[i] = Number::variable(motion[i], 3 + i);
  }
  const Triple<Number> total = projected_force<Number>(TrialForce<Number>(*this, pushing, moving), friction, touch);
  for (int k = 0; k < 9; ++k) {
    result.by_residual[k] = total[k / 3].derivative[k % 3];
    result.by_motion[k] = total[k / 3].derivative[3 + k % 3];
  }
  return result;
}

PointBlock CoulombLaw::resisted(const Trial& found, Touch touch) const {
  PointBlock projector{};
  if (touch == Touch::open) return projector;
  add_square(projector, 1, found.normal);
  if (friction == 0) return projector;
  const ContactFrame<double> frame(free, found.normal);
  const Point along = touch == Touch::slipping ? unit_vector(found.shear) : Point{};
  for (int axis = 0; axis < 3; ++axis) {
    Point unit{};
    unit[axis] = 1;
    const Point rubbing = frame.rubbing(unit, is_dragged);
    add_square(projector, 1, plus_scaled(rubbing, -dot(along, rubbing), along));
  }
  return projector;
}

PointBlock CoulombLaw::springs(const Trial& found, Touch touch) const {
  PointBlock block = resisted(found, touch);
  if (touch == Touch::open) return block;
  // Across its slip, a point is held only by the turning of its shear.
  const bool slips = touch == Touch::slipping && friction > 0;
  const double across =
      shear_stiffness(*this) * (slips ? std::clamp(friction * found.push / length_of(found.shear), 0.0, 1.0) : 1);
  add_square(block, -1, found.normal);
  for (double& entry : block) entry *= friction > 0 ? across : 0;
  add_square(block, stiffness, found.normal);
  return block;
}

}  // namespace lobatto
