#include "physics/solid/contact/loose_parts.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "operators/links.h"
#include "physics/solid/free_motions.h"
#include "solvers/dense/blas_workspace.h"
#include "solvers/dense/small_matrix.h"

namespace lobatto {
namespace {

/// A point that slips resists a motion across its slip only by turning its shear. It counts for so little that slips
/// which are parallel to within a degree hold nothing.
constexpr double across_slip = 1e-7;

/// An orthonormal basis of the null space of a Gram matrix. Collective.
std::vector<dense::Row> null_space(SmallMatrix gram, const Communicator& communicator) {
  const SmallSpectrum spectrum = spectrum_of(std::move(gram), communicator);
  const double least = 1e-11 * std::max(1.0, spectrum.values[0]);
  std::vector<dense::Row> basis;
  for (Eigen::Index k = 0; k < spectrum.values.size(); ++k)
    if (const double* column = &spectrum.vectors(0, k); spectrum.values[k] <= least)
      basis.emplace_back(column, column + spectrum.values.size());
  return basis;
}

template <class Vector>
double inner_product_of(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

dense::Row part_within(const std::vector<dense::Row>& basis, const dense::Row& vector) {
  dense::Row part(vector.size());
  for (const dense::Row& unit : basis) dense::add_scaled(part.data(), inner_product_of(unit, vector), unit);
  return part;
}

/// Directions, each scaled by the root of its weight, whose squares add up to how firmly a point is held.
std::vector<Point> holding_directions(const CoulombLaw& law, const PointState& state) {
  std::vector<Point> directions;
  const auto add_rows = [&](const PointBlock& projector, double weight) {
    for (int k = 0; k < 9 && projector != PointBlock{}; k += 3)
      directions.push_back(plus_scaled({}, std::sqrt(weight), {projector[k], projector[k + 1], projector[k + 2]}));
  };
  add_rows(state.pinned, 1);
  if (state.touch == Touch::slipping) directions.push_back(state.trial.normal);
  if (state.touch != Touch::open && law.friction > 0)
    add_rows(law.resisted(state.trial, state.touch), state.touch == Touch::sticking ? 1 : across_slip);
  return directions;
}

/// How far a rigid motion, which moves a point by `way` for each unit, goes before the point touches or its slip is
/// undone.
double room_for(const Point& way, const CoulombLaw& law, const PointState& state) {
  constexpr double never = std::numeric_limits<double>::infinity(), least_rate = 1e-6;
  const CoulombLaw::Trial& trial = state.trial;
  if (state.touch == Touch::open) {
    const double rate = -dot(trial.normal, way);
    return trial.can_touch && rate > least_rate ? std::max(trial.gap, 0.0) / rate : never;
  }
  if (state.touch == Touch::sticking || law.friction == 0) return never;
  const double rate = dot(unit_vector(trial.shear), way);
  return rate > least_rate ? length_of(trial.slip) / rate : never;
}

}  // namespace

LooseParts::LooseParts(const SolidModel& model, const ContactPoints& points) : points_(&points) {
  reserve_blas_workspace(model.mesh->communicator);
  const Parts parts = rigid_parts(model);
  find_modes(model, parts);
  if (mode_count_ > 0) place_points(parts);
}

void LooseParts::find_modes(const SolidModel& model, const Parts& parts) {
  const Communicator& communicator = model.mesh->communicator;
  SupportStiffness supports = support_stiffness(model, parts);
  supports.add_curved_supports(model);
  supports.gather(communicator);
  for (int index = 0; index < parts.count; ++index) {
    SmallMatrix gram(6, 6);
    std::ranges::copy(supports.of(index), gram.data());
    for (const int absent : absent_rigid_modes(*model.mesh)) gram(absent, absent) += 1;
    Part& part = parts_.emplace_back(Part{supports.extent(index), mode_count_});
    for (const dense::Row& mode : null_space(gram, communicator))
      std::ranges::copy(mode, part.modes.emplace_back().begin());
    mode_count_ += static_cast<int>(part.modes.size());
    size_ = std::max(size_, part.extent.size);
  }
}

void LooseParts::place_points(const Parts& parts) {
  const Dofs& dofs = points_->dofs();
  const Space& space = dofs.space();
  node_parts_.assign(space.count, -1);
  for (std::size_t block = 0; block < space.cell_nodes.size(); ++block) {
    const std::size_t width = lagrange_element(space.mesh->blocks[block].shape, space.degree).size();
    for (std::size_t k = 0; k < space.cell_nodes[block].size(); ++k)
      node_parts_[space.cell_nodes[block][k]] = parts.part[block][k / width];
  }
  std::vector<Point> numbers(space.count);
  for (int node = 0; node < space.count; ++node) numbers[node][0] = node_parts_[node];
  const std::vector<Point> differences = points_->motions()->to_points(numbers);
  for (std::size_t i = 0; i < differences.size(); ++i) {
    const ContactPoint& point = points_->all()[i];
    const int own = node_parts_[point.node];
    const int other = std::clamp(own - static_cast<int>(std::lround(differences[i][0])), 0, parts.count - 1);
    sides_.push_back({own, points_->pair_of(point).is_rigid() ? -1 : other});
  }
  if (dofs.links())
    for (const int node : dofs.links()->given->slaves()) node_parts_[node] = -1;
}

template <class Visit>
void LooseParts::for_each_mode(std::size_t point, const Point& direction, const Visit& visit) const {
  for (const int side : {0, 1}) {
    if (sides_[point][side] < 0) continue;
    const Part& part = parts_[sides_[point][side]];
    const RigidMode row = part.extent.displacement(points_->all()[point].position, direction);
    for (int k = 0; k < std::ssize(part.modes); ++k)
      visit(part.first + k, (side == 0 ? 1 : -1) * inner_product_of(row, part.modes[k]));
  }
}

Point LooseParts::motion_at(std::size_t point, const Motion& motion) const {
  Point way{};
  for (int axis = 0; axis < 3; ++axis)
    for_each_mode(point, coordinate_axes[axis], [&](int mode, double rate) { way[axis] += rate * motion[mode]; });
  return way;
}

std::vector<LooseParts::Motion> LooseParts::free_motions(std::span<const CoulombLaw> laws,
                                                         std::span<const PointState> states) const {
  SmallMatrix gram = SmallMatrix::Zero(mode_count_, mode_count_);
  double* entries = gram.data();
  std::vector<std::pair<Index, double>> row;
  for (std::size_t point = 0; point < states.size(); ++point)
    for (const Point& direction : holding_directions(laws[point], states[point])) {
      row.clear();
      for_each_mode(point, direction, [&](int mode, double rate) { row.emplace_back(mode, rate); });
      for (const auto& [i, left] : row)
        for (const auto& [j, right] : row) entries[i * mode_count_ + j] += left * right;
    }
  const Communicator& communicator = points_->dofs().communicator();
  communicator.reduce(std::span(entries, gram.size()), MPI_SUM);
  return null_space(std::move(gram), communicator);
}

LooseParts::Motion LooseParts::drive_of(const Array<double>& unbalanced) const {
  const Dofs& dofs = points_->dofs();
  const std::vector<Point> forces = as_points(unbalanced.download(), dofs.components());
  const std::vector<Point> positions = node_coordinates(dofs.space());
  Motion drive(mode_count_);
  for (int node = 0; node < dofs.space().owned_count; ++node) {
    if (node_parts_[node] < 0) continue;
    const Part& part = parts_[node_parts_[node]];
    const RigidMode row = part.extent.displacement(positions[node], forces[node]);
    for (std::size_t k = 0; k < part.modes.size(); ++k) drive[part.first + k] -= inner_product_of(row, part.modes[k]);
  }
  dofs.communicator().reduce(std::span(drive), MPI_SUM);
  return drive;
}

bool LooseParts::block(const Motion& motion, std::span<const CoulombLaw> laws, std::span<PointState> states) const {
  std::vector<double> rooms(states.size());
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t point = 0; point < states.size(); ++point)
    least = std::min(least, rooms[point] = room_for(motion_at(point, motion), laws[point], states[point]));
  least = points_->dofs().communicator().min(least);
  if (!std::isfinite(least)) return false;
  for (std::size_t point = 0; point < states.size(); ++point)
    if (rooms[point] <= least * (1 + 1e-6) + (states[point].touch == Touch::open ? 1e-10 * size_ : 0))
      states[point].touch = laws[point].friction > 0 ? Touch::sticking : Touch::slipping;
  return true;
}

Escape LooseParts::escape_along(const Motion& motion, std::span<const PointState> states) const {
  bool slips = false;
  for (std::size_t point = 0; point < states.size(); ++point)
    slips = slips || (states[point].touch == Touch::slipping && length_of(motion_at(point, motion)) > 1e-2);
  return points_->dofs().communicator().any(slips) ? Escape::slips_away : Escape::lifts_off;
}

void LooseParts::pin(const Motion& motion, std::span<PointState> states) const {
  const Communicator& communicator = points_->dofs().communicator();
  std::size_t best = 0;
  double most = 0;
  for (std::size_t point = 0; point < states.size(); ++point)
    if (const double rate = length_of(motion_at(point, motion)); rate > most * (1 + 1e-9)) {
      most = rate;
      best = point;
    }
  const double overall = communicator.max(most);
  if (overall < 1e-6)
    throw input_error(points_->surfaces().front().pair->entry.place, "the bodies in contact are free to move together",
                      "Hold one of them with a displacement, a symmetry plane, a spring or a rigid shape.");
  if (communicator.min(most == overall ? communicator.rank() : communicator.size()) == communicator.rank())
    add_square(states[best].pinned, 1, unit_vector(motion_at(best, motion)));
}

std::optional<Escape> LooseParts::hold(std::span<const CoulombLaw> laws, std::span<PointState> states,
                                       const Array<double>& unbalanced, double load) {
  const double earlier = std::exchange(undriven_, 0);
  if (mode_count_ == 0) return std::nullopt;
  std::vector<Motion> free = free_motions(laws, states);
  if (free.empty()) return std::nullopt;

  const Motion drive = drive_of(unbalanced);
  std::optional<Escape> escape;
  while (!free.empty() && !escape) {
    Motion way = part_within(free, drive);
    const double size = std::sqrt(inner_product_of(way, way));
    // A small drive may be the error of a linear solve, unless it stays.
    if (size <= (earlier > 0 && size > earlier / 2 ? 1e-11 : 1e-3) * load) {
      undriven_ = size;
      break;
    }
    for (double& amount : way) amount /= size;
    if (!block(way, laws, states)) {
      escape = escape_along(way, states);
      undriven_ = size;
    }
    free = free_motions(laws, states);
  }
  for (int left = mode_count_; left > 0 && !free.empty(); --left) {
    pin(free.front(), states);
    free = free_motions(laws, states);
  }
  return escape;
}

}  // namespace lobatto
