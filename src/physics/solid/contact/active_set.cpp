#include "physics/solid/contact/active_set.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "operators/links.h"
#include "physics/solid/connections/connections.h"
#include "solvers/linear_solver.h"

namespace lobatto {
namespace {

double rounding_of(const Mesh& mesh) {
  const BoundingBox box = bounding_box(mesh);
  return 1e-13 * std::max(length_of(box.lower), length_of(box.upper));
}

Point across(const Point& normal, const Point& vector) { return plus_scaled(vector, -dot(normal, vector), normal); }

/// Whether a support holds the point back from a motion along the surface.
bool is_dragged_by(const Point& motion, const ContactPoint& point, const Point& normal) {
  const Point along = across(normal, motion);
  return length_of(across(normal, difference(along, product_of(point.free, along)))) > 1e-3 * length_of(motion);
}

}  // namespace

ActiveSet::ActiveSet(const SolidModel& model, const ContactPoints& points, std::span<const double> stiffness,
                     bool is_finite_strain)
    : model_(&model),
      points_(&points),
      is_finite_strain_(is_finite_strain),
      least_gap_(rounding_of(*model.mesh)),
      loose_parts_(model, points),
      states_(points.all().size()),
      accepted_forces_(states_.size()),
      accepted_normals_(states_.size()) {
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const ContactPoint& point = points.all()[i];
    laws_.push_back({stiffness[i], points.pair_of(point).entry.friction.value, point.free});
  }
}

std::vector<double> ActiveSet::spreads(const PlacedShape& sphere, const Array<double>& u) const {
  const Dofs& dofs = points_->dofs();
  std::vector<Point> arms = node_coordinates(dofs.space()), squares(arms.size());
  const std::vector<Point> moved =
      is_finite_strain_ ? as_points(download_values(dofs, u), dofs.components()) : std::vector<Point>(arms.size());
  for (std::size_t node = 0; node < arms.size(); ++node) {
    arms[node] = plus_scaled(difference(arms[node], sphere.origin), 1, moved[node]);
    squares[node][0] = dot(arms[node], arms[node]);
  }
  arms = points_->motions()->to_points(arms);
  squares = points_->motions()->to_points(squares);
  std::vector<double> result(arms.size());
  for (std::size_t i = 0; i < arms.size(); ++i)
    result[i] = (squares[i][0] - dot(arms[i], arms[i])) / (2 * sphere.radius);
  return result;
}

void ActiveSet::place_shapes(const LoadLevel& level, const Array<double>& u, std::span<const Point> motions) {
  std::size_t i = 0;
  for (const PairSurfaces& surfaces : points_->surfaces()) {
    const ContactPair& pair = *surfaces.pair;
    const PlacedShape shape = pair.shape_at(level.time), earlier = pair.shape_at(accepted_time_);
    const std::vector<double> spread = shape.radius > 0 ? spreads(shape, u) : std::vector<double>();
    for (; i < laws_.size() && &points_->pair_of(points_->all()[i]) == &pair; ++i) {
      const ContactPoint& point = points_->all()[i];
      CoulombLaw& law = laws_[i];
      law.radius = shape.radius;
      law.arm = difference(point.position, shape.origin);
      law.normal = pair.is_rigid() ? shape.normal : point.opposite.normal;
      law.gap = pair.is_rigid() ? dot(law.normal, law.arm) : point.opposite.gap;
      if (shape.radius > 0) law.gap = length_of(law.arm) - shape.radius + spread[i];
      if (std::abs(law.gap) < least_gap_) law.gap = 0;
      law.stuck_at =
          plus_scaled(motions[i], 1, shape.motion_since(earlier, plus_scaled(point.position, 1, motions[i])));
    }
  }
  // Bolts are tightened before any load, and on parts that fit.
  if (level.factor < 1 && !model_->connections->has_preload()) ease_overlaps(level.factor);
}

// An overlap is a load too. Each pair starts so far apart that it just touches.
void ActiveSet::ease_overlaps(double factor) {
  std::vector<double> deepest(points_->surfaces().size());
  for (std::size_t i = 0; i < laws_.size(); ++i) {
    double& overlap = deepest[points_->all()[i].pair];
    overlap = std::max(overlap, -laws_[i].gap);
  }
  points_->dofs().communicator().reduce(std::span(deepest), MPI_MAX);
  for (std::size_t i = 0; i < laws_.size(); ++i) laws_[i].gap += (1 - factor) * deepest[points_->all()[i].pair];
}

// Before anything has touched, more is taken to touch than does. Unlike meshes of one surface leave small gaps; and the
// halves of a bolt are loose until they bear on something, however far away it is.
void ActiveSet::find_reaches() {
  reaches_.assign(laws_.size(), least_gap_);
  if (has_touched_) return;
  const auto faces_a_bolt = [&](const CoulombLaw& law) {
    return std::ranges::any_of(model_->connections->bolts, [&](const Bolt& bolt) {
      return bolt.preload > 0 && std::abs(dot(bolt.axis, law.normal)) > 0.5;
    });
  };
  std::vector<double> nearest(points_->surfaces().size(), std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < laws_.size(); ++i)
    if (double& gap = nearest[points_->all()[i].pair]; faces_a_bolt(laws_[i])) gap = std::min(gap, laws_[i].gap);
  points_->dofs().communicator().reduce(std::span(nearest), MPI_MIN);
  for (std::size_t i = 0; i < laws_.size(); ++i) {
    const ContactPoint& point = points_->all()[i];
    reaches_[i] += 1e-3 * point.opposite.size + (faces_a_bolt(laws_[i]) ? std::max(nearest[point.pair], 0.0) : 0);
  }
}

void ActiveSet::begin(const LoadLevel& level, const Array<double>& u, const Array<double>& shift) {
  const std::vector<Point> motions = points_->motions_for(u), shifts = points_->motions_for(shift);
  place_shapes(level, u, motions);
  for (std::size_t i = 0; i < laws_.size(); ++i) {
    CoulombLaw& law = laws_[i];
    const ContactPoint& point = points_->all()[i];
    const Point drag = difference(plus_scaled(motions[i], 1, shifts[i]), law.stuck_at);
    law.last_force = accepted_forces_[i];
    law.is_dragged = point.is_held_alone || is_dragged_by(drag, point, law.trial({}, motions[i]).normal);
  }
  has_shift_ = one_norm(points_->dofs(), shift) > 0;
  find_reaches();
  stepped_from_.reset();
  loose_parts_.restart();
  escapes_ = 0;
}

// A step starts with the points that touch already, and with those sticking that did not slip before. The law itself
// would let a point slip as soon as a rigid shape moves, before the body has had the chance to follow.
Touch ActiveSet::first_touch(std::size_t point) const {
  const CoulombLaw& law = laws_[point];
  const CoulombLaw::Trial& trial = states_[point].trial;
  const double push = dot(accepted_normals_[point], law.last_force);
  if (!trial.can_touch || (push <= 0 && trial.gap > reaches_[point])) return Touch::open;
  if (law.friction == 0) return Touch::slipping;
  const Point shear = across(accepted_normals_[point], law.last_force);
  const bool has_slipped = push > 0 && length_of(shear) >= (1 - 1e-9) * law.friction * push;
  return has_slipped && trial.push > 0 && dot(trial.shear, shear) > 0 ? Touch::slipping : Touch::sticking;
}

// A point whose slip has turned round has passed through sticking. Without a stop there, it would swing to and fro.
Touch ActiveSet::later_touch(std::size_t point) const {
  const CoulombLaw& law = laws_[point];
  const CoulombLaw::Trial& trial = states_[point].trial;
  const PointState& before = (*stepped_from_)[point];
  const Touch touch = law.touch_of(trial);
  const bool has_turned = law.friction > 0 && touch == Touch::slipping && before.touch == Touch::slipping &&
                          dot(trial.shear, before.trial.shear) < 0;
  return has_turned ? Touch::sticking : touch;
}

// A load on a few points presses far too many others in, and the way back is slow: an iterate frees only a ring at the
// edge. So the deepest are taken first, and a pair's area grows by a bounded factor.
void ActiveSet::limit_growth() {
  constexpr int bisections = 30;
  const double growth = model_->dimension() == 3 ? 3 : 1, spare = model_->dimension() == 3 ? 20 : 4;
  const Communicator& communicator = points_->dofs().communicator();
  const std::size_t pairs = points_->surfaces().size();
  std::vector<double> touching(pairs), shallow(pairs), deep(pairs);
  std::vector<std::pair<std::size_t, int>> arrivals;  // each with its pair
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const int pair = points_->all()[i].pair;
    touching[pair] += (*stepped_from_)[i].touch != Touch::open ? 1 : 0;
    if ((*stepped_from_)[i].touch != Touch::open || states_[i].touch == Touch::open) continue;
    arrivals.emplace_back(i, pair);
    deep[pair] = std::max(deep[pair], -0.99 * states_[i].trial.gap);
  }
  communicator.reduce(std::span(touching), MPI_SUM);
  communicator.reduce(std::span(deep), MPI_MAX);
  for (int turn = 0; turn<bisections&& * std::ranges::max_element(deep)> 0; ++turn) {
    const auto middle = [&](std::size_t pair) { return turn == 0 ? 0 : (shallow[pair] + deep[pair]) / 2; };
    std::vector<double> deeper(pairs);
    for (const auto& [i, pair] : arrivals) deeper[pair] += -states_[i].trial.gap >= middle(pair) ? 1 : 0;
    communicator.reduce(std::span(deeper), MPI_SUM);
    for (std::size_t pair = 0; pair < pairs; ++pair)
      (touching[pair] > 0 && deeper[pair] > growth * touching[pair] + spare ? shallow : deep)[pair] = middle(pair);
  }
  for (const auto& [i, pair] : arrivals)
    if (deep[pair] > 0 && -states_[i].trial.gap < shallow[pair]) states_[i].touch = Touch::open;
}

std::vector<Point> ActiveSet::forces() const {
  std::vector<Point> all(states_.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = laws_[i].force(states_[i].trial, states_[i].touch);
  return all;
}

void ActiveSet::balance(const Array<double>& others, Array<double>& r) const {
  r.copy_from(others);
  points_->subtract_forces(forces(), r);
}

bool ActiveSet::hides_violation(const Array<double>& r) const {
  double square = 0;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const auto& [residual, motion, trial, touch, pinned] = states_[i];
    const Point error = difference(laws_[i].force(trial, touch), laws_[i].force(trial, laws_[i].touch_of(trial)));
    square += dot(error, error);
  }
  const Dofs& dofs = points_->dofs();
  square = dofs.communicator().sum(square);
  if (square == 0) return false;
  Array<double> free(dofs.device(), dofs.size());
  free.copy_from(r);
  dofs.zero_fixed(free);
  return two_norm(dofs, free) < 1e-3 * std::sqrt(square);
}

void ActiveSet::resolve(const Array<double>& u, Array<double>& r) {
  const Dofs& dofs = points_->dofs();
  const double load = one_norm(dofs, r);
  if (!std::isfinite(load)) return;
  const std::vector<Point> residuals = (*points_->residuals())(r), motions = points_->motions_for(u);
  if (load == 0 && !has_shift_) reaches_.assign(laws_.size(), least_gap_);  // nothing would close a gap
  for (std::size_t i = 0; i < states_.size(); ++i) {
    states_[i] = {residuals[i], motions[i], laws_[i].trial(residuals[i], motions[i])};
    states_[i].touch = stepped_from_ ? later_touch(i) : first_touch(i);
  }
  if (stepped_from_) limit_growth();
  Array<double> others(dofs.device(), dofs.size());
  others.copy_from(r);
  balance(others, r);
  escape_ = loose_parts_.hold(laws_, states_, r, load);
  balance(others, r);
  // Newton's method cannot end before the supports have moved.
  if ((has_shift_ && !stepped_from_) || !hides_violation(r)) return;

  for (std::size_t i = 0; i < states_.size(); ++i)
    states_[i] = {residuals[i], motions[i], states_[i].trial, laws_[i].touch_of(states_[i].trial)};
  balance(others, r);
  loose_parts_.hold(laws_, states_, r, std::numeric_limits<double>::infinity());
}

std::optional<Escape> ActiveSet::step() {
  stepped_from_ = states_;
  escapes_ = escape_ ? escapes_ + 1 : 0;
  const std::optional<Escape> escape = std::exchange(escape_, std::nullopt);
  return escapes_ >= 3 ? escape : std::nullopt;
}

void ActiveSet::remember(const LoadLevel& level, std::span<const Point> motions, std::vector<Point> forces) {
  accepted_time_ = level.time;
  accepted_forces_ = std::move(forces);
  has_touched_ = points_->dofs().communicator().any(
      std::ranges::any_of(accepted_forces_, [](const Point& force) { return force != Point{}; }));
  for (std::size_t i = 0; i < laws_.size(); ++i) accepted_normals_[i] = laws_[i].trial({}, motions[i]).normal;
}

void ActiveSet::accept(const LoadLevel& level) {
  std::vector<Point> motions(states_.size());
  std::ranges::transform(states_, motions.begin(), &PointState::motion);
  remember(level, motions, forces());
}

void ActiveSet::restore(const LoadLevel& level, const Array<double>& u, std::vector<Point> forces) {
  const std::vector<Point> motions = points_->motions_for(u);
  place_shapes(level, u, motions);
  remember(level, motions, std::move(forces));
}

}  // namespace lobatto
