#include <algorithm>
#include <array>

#include "estimate/singular/concentrations.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/case/spectral.h"
#include "model/sampling/branches.h"

namespace lobatto {
namespace {

/// A smaller jump, as a fraction of the range of the fixed values, adds nothing that a mesh could show.
constexpr double least_jump = 0.01;

/// The value that one face gives to one of its vertices.
struct FixedCorner {
  std::int64_t vertex = 0;
  Point at{};
  double value = 0;
  bool is_in_outlet = false;
};

/// One component of the fixed values, as the entries give it.
struct FixedComponent {
  std::vector<const BoundEntry*> entries;
  std::vector<const Expression*> values;

  bool may_jump() const {
    return std::ranges::any_of(values, [&](const Expression* one) {
      const bool is_even = one->is_constant() && values.front()->is_constant() && (*one)({}) == (*values.front())({});
      return !is_even && (values.size() > 1 || may_jump_in_space(*one));
    });
  }
};

FixedComponent fixed_component(const Conditions& conditions, int axis) {
  FixedComponent component;
  for (const BoundEntry& entry : conditions.entries()) {
    const Value* value = entry.keys->find(conditions.equation().names().fixed);
    if (value != nullptr && !value->meaning)
      value = value->kind == Value::Kind::map      ? value->find(std::string_view("xyz").substr(axis, 1))
              : axis < std::ssize(value->children) ? &value->children[axis]
                                                   : nullptr;
    if (value == nullptr) continue;
    component.entries.push_back(&entry);
    component.values.push_back(&value->expression());
  }
  return component;
}

/// Finds the jumps of one component, between faces and inside them.
class JumpSearch {
 public:
  JumpSearch(const Conditions& conditions, const FixedComponent& component, std::span<const Group* const> outlet)
      : mesh_(&conditions.mesh()), time_(conditions.equation().time()), outlet_(outlet) {
    const int dimension = mesh_->dimension - 1;
    std::vector<const Group*> later;  // where entries overlap, the later one applies
    for (std::size_t i = component.entries.size(); i-- > 0;) {
      marks_.assign(mesh_->global_vertices.size(), 0);
      const bool may_step = may_jump_in_space(*component.values[i]);
      for (const Group* group : component.entries[i]->held) {
        if (held_dimension(*group) != dimension) continue;
        for (const Entity& face : group->members)
          if (!has_member(later, dimension, face)) add_face(face, *component.values[i], may_step);
        later.push_back(group);
      }
    }
    mesh_->communicator.reduce(std::span<double>(extremes_), MPI_MAX);
  }

  void add_jumps(std::vector<Concentration>& list) && {
    const double least =
        std::max(least_jump * (extremes_[0] + extremes_[1]), 1e-9 * std::max(extremes_[0], extremes_[1]));
    for (const auto& [at, step] : steps_)
      if (step > least) list.push_back({SingularCause::jump_of_fixed_value, at});
    std::vector<FixedCorner> corners = deliver(mesh_->communicator, std::move(corners_));
    std::ranges::sort(corners, {}, &FixedCorner::vertex);
    for (auto a = corners.begin(); a != corners.end(); ++a)
      for (auto b = a + 1; b != corners.end() && b->vertex == a->vertex; ++b)
        if (std::abs(a->value - b->value) > least && (outlet_.empty() || a->is_in_outlet != b->is_in_outlet))
          list.push_back({SingularCause::jump_of_fixed_value, a->at});
  }

 private:
  void add_face(const Entity& face, const Expression& formula, bool may_step) {
    const int dimension = mesh_->dimension - 1;
    const CellBlock& block = mesh_->blocks[face.block];
    const Element& geometry = lagrange_element(block.shape, block.order);
    const std::vector<int>& corners = sub_entity(*mesh_, dimension, face).vertices;
    const auto position = [&](int corner) {
      return block.coordinates_of(face.cell)[geometry.closure(0, corner).front()];
    };
    Point centre{};
    for (const int corner : corners) centre = plus_scaled(centre, 1.0 / corners.size(), position(corner));
    const auto inside = [&](int corner) {
      return plus_scaled(position(corner), 1e-6, difference(centre, position(corner)));
    };
    const bool is_in_outlet = has_member(outlet_, dimension, face);
    for (const int corner : corners) {
      const std::int32_t local = block.vertices_of(face.cell)[corner];
      const std::uint8_t mark = is_in_outlet ? 2 : 1;
      if (!may_step && (marks_[local] & mark) != 0) continue;
      marks_[local] |= mark;
      const std::int64_t vertex = mesh_->global_vertices[local];
      const double value = formula.roughly(inside(corner), time_);
      corners_[home_rank(vertex, mesh_->communicator)].push_back({vertex, position(corner), value, is_in_outlet});
      extremes_ = {std::max(extremes_[0], value), std::max(extremes_[1], -value)};
      if (may_step && corner != corners.front() && outlet_.empty())
        add_step(formula, inside(corners.front()), inside(corner));
    }
  }

  /// Halves the way between two points at which the formula takes different branches.
  void add_step(const Expression& formula, Point from, Point to) {
    const auto branches = [&](const Point& at) { return branches_at({&formula, 1}, at, time_, 0); };
    const std::uint64_t first = branches(from);
    if (branches(to) == first) return;
    for (int halving = 0; halving < 40; ++halving) {
      const Point middle = plus_scaled(from, 0.5, difference(to, from));
      (branches(middle) == first ? from : to) = middle;
    }
    steps_.emplace_back(from, std::abs(formula.roughly(to, time_) - formula.roughly(from, time_)));
  }

  const Mesh* mesh_;
  double time_;
  std::span<const Group* const> outlet_;
  std::array<double, 2> extremes_{-HUGE_VAL, -HUGE_VAL};  ///< the largest value, and minus the least
  Mail<FixedCorner> corners_;
  std::vector<std::uint8_t> marks_;  ///< [vertex]: whether the entry has listed it from outside the outlet, and inside
  std::vector<std::pair<Point, double>> steps_;
};

}  // namespace

std::vector<Concentration> jumps_of_fixed_values(const Conditions& conditions, std::span<const Group* const> outlet) {
  const Equation& equation = conditions.equation();
  std::vector<Concentration> list;
  if (finds_modes(equation.evidence().input.analysis) || equation.is(EquationKind::curl)) return list;
  for (int axis = 0; axis < (equation.is(EquationKind::solid) ? conditions.mesh().dimension : 1); ++axis)
    if (const FixedComponent component = fixed_component(conditions, axis); component.may_jump())
      JumpSearch(conditions, component, outlet).add_jumps(list);
  return list;
}

}  // namespace lobatto
