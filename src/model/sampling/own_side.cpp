#include "model/sampling/own_side.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/cell_map.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/branches.h"

namespace lobatto {
namespace {

/// A step this close to the boundary counts as on it, as a fraction of the way to the cell's centre. The depth allows
/// for the rounding in a mesh file, and stops short of the operator's outermost quadrature points.
constexpr double skin_depth = 2e-3;

MappedPoints map_of_centre(const EntityKind& cells) {
  const Point centre = reference_centre(cells.cell_block().shape);
  return {cells, {&centre, 1}};
}

}  // namespace

/// The segment from a point, at parameter 0, to the centre of its cell, at 1.
struct OwnSide::Ray {
  std::span<const Expression> expressions;
  Point from, to;
  double time = 0;
  double temperature = 0;

  Point at(double part) const { return plus_scaled(from, part, difference(to, from)); }
  std::uint64_t branches(const Point& place) const { return branches_at(expressions, place, time, temperature); }
  double value(const Expression& expression, double part) const { return expression(at(part), time, temperature); }

  /// The parameter just past where the formulas change to the `wanted` branches; or 0 if they only have a kink there.
  double past_switch(std::uint64_t wanted) const {
    constexpr double rounding = 1e-14;
    double before = 0;
    double after = branches(at(rounding)) == wanted ? rounding : 1;
    while (after - before > rounding) {
      const double middle = (before + after) / 2;
      (branches(at(middle)) == wanted ? after : before) = middle;
    }
    const auto jumps = [&](const Expression& one) {
      const double inner = value(one, after);
      return !(std::abs(value(one, before) - inner) <= 1e-10 * (std::abs(inner) + std::abs(value(one, 1))));
    };
    return std::any_of(expressions.begin(), expressions.end(), jumps) ? after : 0;
  }

  /// The parameter just past a step within `skin_depth`; or 0 if the value at the start continues those further in.
  double past_step(const Expression& expression) const {
    double inner = value(expression, skin_depth);
    const double second = value(expression, 2 * skin_depth);
    const double slope = (std::abs(inner - second) + std::abs(second - value(expression, 3 * skin_depth))) / skin_depth;
    const double rounding = 1e-13 * std::abs(inner);
    if (!std::isfinite(slope) || std::abs(value(expression, 0) - inner) <= 30 * slope * skin_depth + rounding) return 0;
    double part = skin_depth;
    for (; part > 1e-16; part /= 4) {
      const double outer = value(expression, part / 4);
      if (!(std::abs(outer - inner) <= 4 * slope * part + rounding)) break;
      inner = outer;
    }
    return part;
  }
};

MaterialFormulas::MaterialFormulas(std::span<const std::vector<int>> material_of,
                                   const std::vector<std::vector<Expression>>& coefficients, int quadrature)
    : material_of_(material_of), quadrature_(quadrature) {
  for (const std::vector<Expression>& list : coefficients) {
    std::vector<Expression>& jumping = jumping_.emplace_back();
    for (const Expression& one : list) {
      any_varies_ = any_varies_ || one.varies_in_space() || one.depends_on(kernels::variable_temperature);
      if (may_jump_in_space(one)) jumping.push_back(one);
    }
    any_may_jump_ = any_may_jump_ || !jumping.empty();
  }
}

std::vector<std::vector<int>> MaterialFormulas::regions(const Mesh& mesh, double time) const {
  std::vector<std::vector<int>> numbers(material_of_.begin(), material_of_.end());
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    MappedPoints centre = map_of_centre(cells_of(mesh, block));
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      if (jumping(block, cell).empty()) continue;
      const std::uint64_t branches = branches_at(jumping(block, cell), centre.positions(cell).front(), time, 0);
      numbers[block][cell] ^= static_cast<int>(branches >> 33);
    }
  }
  return numbers;
}

OwnSide::OwnSide(const MaterialFormulas& formulas, const Mesh& mesh, int block, std::span<const Point> points)
    : formulas_(&formulas),
      cells_(cells_of(mesh, block)),
      centre_(map_of_centre(cells_)),
      moved_positions_(points.size()) {
  const Shape shape = mesh.blocks[block].shape;
  const Point centre = reference_centre(shape);
  for (const Point& point : points) {
    const Point further_out = plus_scaled(point, skin_depth, difference(point, centre));
    is_outer_.push_back(clamped_to_cell(shape, further_out) != further_out);
  }
}

double OwnSide::value_at_seam(const Expression& given, const Point& node, const Point& centre, double time) {
  Ray ray{{&given, 1}, node, plus_scaled(node, 0.25, difference(centre, node)), time};
  if (const std::uint64_t wanted = ray.branches(ray.to); ray.branches(node) != wanted)
    ray.from = ray.at(ray.past_switch(wanted));
  ray.to = centre;
  return ray.value(given, ray.past_step(given));
}

/// Whether the mesh conforms to the jump: the jump passes through several of the cell's nodes, and no node lies beyond
/// it.
bool OwnSide::is_fitted(int cell, Ray ray, std::uint64_t branches) const {
  int on_jump = 0;
  for (const Point& node : cells_.cell_block().coordinates_of(cell)) {
    ray.from = node;
    if (ray.branches(ray.at(skin_depth)) != branches) return false;
    if (ray.branches(ray.at(-skin_depth)) != branches) ++on_jump;
  }
  return on_jump > 1;
}

bool OwnSide::is_uncut(int cell, const Ray& ray, std::uint64_t branches) {
  if (last_.cell == cell && last_.branches == branches) return last_.is_uncut;
  last_ = {cell, branches, is_fitted(cell, ray, branches)};
  if (last_.is_uncut) return true;
  if (!rule_) rule_.emplace(cells_, formulas_->quadrature());
  const std::span<const Point> points = rule_->positions(cell);
  last_.is_uncut =
      std::all_of(points.begin(), points.end(), [&](const Point& at) { return ray.branches(at) == branches; });
  return last_.is_uncut;
}

std::span<const Point> OwnSide::operator()(int cell, std::span<const Point> positions, double time,
                                           std::span<const double> temperatures) {
  Ray ray{formulas_->jumping(cells_.block, cell), {}, {}, time};
  if (ray.expressions.empty()) return positions;
  ray.to = centre_.positions(cell).front();
  const bool has_temperature = std::any_of(ray.expressions.begin(), ray.expressions.end(), [](const Expression& one) {
    return one.depends_on(kernels::variable_temperature);
  });
  std::uint64_t central = 0;
  for (std::size_t point = 0; point < positions.size(); ++point) {
    ray.from = positions[point];
    if (has_temperature) ray.temperature = temperatures[point];
    if (has_temperature || point == 0) central = ray.branches(ray.to);
    if (ray.branches(ray.from) != central && is_uncut(cell, ray, central)) ray.from = ray.at(ray.past_switch(central));
    double part = 0;
    if (is_outer_[point])
      for (const Expression& expression : ray.expressions) part = std::max(part, ray.past_step(expression));
    moved_positions_[point] = ray.at(part);
  }
  return moved_positions_;
}

}  // namespace lobatto
