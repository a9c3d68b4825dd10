#include "estimate/singular/corners.h"

#include <algorithm>
#include <numbers>

#include "estimate/singular/wedge.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

constexpr double straight_angle = std::numbers::pi;

/// One cell's share of the turn around a spot.
struct FanBlade {
  struct Side {
    FaceName name{};
    Point normal{};
    Point ray{};  ///< along the face, away from the spot
    FaceCondition condition{};
  };

  std::array<Side, 2> sides{};
  double angle = 0;
  Moduli moduli{};
  bool is_held = false;
};

/// Blades that are joined, in their order.
struct Fan {
  std::vector<const FanBlade*> blades{};
  std::array<FanBlade::Side, 2> flanks{};
  bool is_closed = false;
  bool has_tie = false, has_contact = false;
};

std::optional<FanBlade> blade_of(const TouchingCell& touch, const Spot& spot, const Conditions& conditions) {
  if (touch.faces.empty() || touch.faces.size() > 2) return std::nullopt;
  const TouchingCell::Face &first = touch.faces.front(), &second = touch.faces.back();
  const double cosine = std::clamp(dot(first.normal, second.normal), -1.0, 1.0);
  const Point along = conditions.mesh().dimension == 3
                          ? spot.along
                          : unit_vector(cross(touch.jacobian.tangents[0], touch.jacobian.tangents[1]));
  FanBlade blade{.angle = straight_angle - std::acos(cosine),
                 .moduli = conditions.equation().moduli(touch.cell, touch.inside),
                 .is_held = conditions.holds(touch.cell)};
  const double turn = dot(cross(along, first.normal), second.normal) > 0 ? -1 : 1;
  for (int i = 0; i < 2; ++i) {
    const TouchingCell::Face& face = i == 0 ? first : second;
    const Point ray = plus_scaled({}, i == 0 ? turn : -turn, cross(along, face.normal));
    blade.sides[i] = {face.name, face.normal, ray,
                      conditions.on_face(face.entity, plus_scaled(spot.at, 1e-5 * touch.size, ray))};
  }
  return std::isfinite(blade.angle) ? std::optional(blade) : std::nullopt;
}

/// Joins blades into fans. Side s is side s % 2 of blade s / 2.
class FanBuilder {
 public:
  explicit FanBuilder(std::vector<FanBlade> blades) : blades_(std::move(blades)), partners_(2 * blades_.size(), -1) {
    pair_sides([](const FanBlade::Side& a, const FanBlade::Side& b) { return a.name == b.name; });
    pair_sides([](const FanBlade::Side& a, const FanBlade::Side& b) {
      const FaceCondition &first = a.condition, &second = b.condition;
      return dot(a.ray, b.ray) > 0.999 && dot(a.normal, b.normal) < 0 &&
             ((first.is_tied && second.is_tied) || (first.may_touch && second.may_touch) ||
              (first.hangs && second.hangs));
    });
    for (int one = 0; one < std::ssize(partners_); ++one) cut_if_fixed(one);
  }

  std::vector<Fan> fans() {
    std::vector<Fan> all;
    std::vector<bool> is_used(blades_.size());
    for (const bool needs_flank : {true, false})
      for (int one = 0; one < std::ssize(partners_); ++one)
        if (!is_used[one / 2] && !blades_[one / 2].is_held && (partners_[one] < 0 || !needs_flank))
          all.push_back(walk_from(one, is_used));
    return all;
  }

 private:
  FanBlade::Side& side(int index) { return blades_[index / 2].sides[index % 2]; }

  template <class AreJoined>
  void pair_sides(const AreJoined& are_joined) {
    for (int a = 0; a < std::ssize(partners_); ++a)
      for (int b = 0; b < a - a % 2 && partners_[a] < 0; ++b)
        if (partners_[b] < 0 && are_joined(side(a), side(b))) {
          partners_[a] = b;
          partners_[b] = a;
        }
  }

  /// An inner face with a fixed value is a flank to both its cells, and so is the face of a cell that is held.
  void cut_if_fixed(int one) {
    const int other = partners_[one];
    if (other < 0) return;
    FaceCondition& condition = side(one).condition;
    if (blades_[one / 2].is_held) condition.fixed_axes.fill(1);
    if (!condition.fixes_any()) return;
    condition.hangs = false;
    side(other).condition = condition;
    partners_[one] = partners_[other] = -1;
  }

  Fan walk_from(int first, std::vector<bool>& is_used) {
    Fan fan{.is_closed = partners_[first] >= 0};
    fan.flanks[0] = side(first);
    for (int entry = first; entry >= 0 && !is_used[entry / 2]; entry = partners_[entry ^ 1]) {
      is_used[entry / 2] = true;
      fan.blades.push_back(&blades_[entry / 2]);
      fan.flanks[1] = side(entry ^ 1);
      if (partners_[entry ^ 1] < 0) break;
      fan.has_tie = fan.has_tie || fan.flanks[1].condition.is_tied;
      fan.has_contact = fan.has_contact || fan.flanks[1].condition.may_touch;
    }
    return fan;
  }

  std::vector<FanBlade> blades_;
  std::vector<int> partners_;
};

/// None if the face is fixed in a direction that is oblique to it.
std::optional<WedgeFlank> flank_of(const FanBlade::Side& side) {
  bool is_oblique = false;
  const auto fixes = [&](const Point& d) {
    const double share = dot(side.condition.fixed_axes, {d[0] * d[0], d[1] * d[1], d[2] * d[2]});
    is_oblique = is_oblique || std::abs(share - 0.5) < 0.35;
    return share > 0.5;
  };
  const WedgeFlank flank{fixes(side.normal) || side.condition.fixes_normal, fixes(side.ray),
                         fixes(cross(side.normal, side.ray))};
  return is_oblique ? std::nullopt : std::optional(flank);
}

/// Whether the body may go on beyond the face, in cells that the fan lacks.
bool may_go_on(const FaceCondition& face, const Fan& fan) {
  if (face.is_tied || face.may_touch) return !fan.has_tie && !fan.has_contact;
  return face.is_periodic || face.hangs;
}

std::optional<Wedge> wedge_of(const Fan& fan, const Equation& equation) {
  const Value* plane = equation.evidence().input.document.find("plane");
  const bool is_plane_stress = equation.evidence().mesh.dimension == 2 && plane != nullptr && plane->text == "stress";
  Wedge wedge{.sectors = {}, .is_closed = fan.is_closed};
  for (const FanBlade* blade : fan.blades) {
    const double poisson = blade->moduli.poisson;
    wedge.sectors.push_back({blade->angle, blade->moduli.modulus / (1 + poisson),
                             is_plane_stress ? (3 - poisson) / (1 + poisson) : 3 - 4 * poisson});
  }
  for (int i = 0; i < 2 && !fan.is_closed; ++i) {
    const std::optional<WedgeFlank> flank = flank_of(fan.flanks[i]);
    if (!flank || may_go_on(fan.flanks[i].condition, fan)) return std::nullopt;
    wedge.flanks[i] = *flank;
  }
  return idealised(wedge);
}

double exponent_of(const Wedge& wedge, const Equation& equation) {
  if (wedge.is_closed && wedge.sectors.size() == 1) return 1;
  if (!equation.is(EquationKind::solid)) return scalar_exponent(wedge);
  return std::min(plane_exponent(wedge), equation.evidence().mesh.dimension == 3 ? scalar_exponent(wedge) : 1);
}

SingularCause cause_of(const Fan& fan, Wedge wedge, const Equation& equation) {
  if (fan.has_contact) return SingularCause::rim_of_contact;
  const double opening = opening_of(wedge);
  wedge.sectors.resize(1);
  wedge.sectors.front().angle = opening;
  if (exponent_of(wedge, equation) == 1) return SingularCause::unlike_materials;
  const bool is_solid = equation.is(EquationKind::solid);
  const auto is_mirror = [&](const WedgeFlank& flank) {
    return is_solid ? flank.fixes_normal && !flank.fixes_radial : !flank.fixes_along;
  };
  const auto& [first, second] = wedge.flanks;
  if (opening > 1.9 * straight_angle) return first.fixes_normal ? SingularCause::rim_of_support : SingularCause::crack;
  if (first == second) return SingularCause::inner_corner;
  if (!is_solid || is_mirror(first) == is_mirror(second) || first.fixes_radial || second.fixes_radial)
    return SingularCause::rim_of_support;
  return opening == straight_angle ? SingularCause::crack : SingularCause::inner_corner;
}

bool differ(double a, double b) { return std::abs(a - b) > 0.01 * (std::abs(a) + std::abs(b)); }

/// Along a face with an even fixed value, there is no flux that could pass through a face at right angles to it.
std::optional<Corner> clash_with_fixed_value(const FanBlade::Side& side, double fixed) {
  const FaceCondition& free = side.condition;
  if (!std::isfinite(fixed) || !(free.load[0] != 0 || std::abs(free.ambient - fixed) > 0)) return std::nullopt;
  const double given = free.load[0] + free.from_ambient - free.film * fixed;
  return Corner{SingularCause::rim_of_support, 1, side.ray, free.has_unknown_density ? 0 : std::abs(given)};
}

std::optional<Corner> jump_in_pressure(const FanBlade::Side& side, const FaceCondition& other) {
  const FaceCondition& own = side.condition;
  const double jump = own.pressure - other.pressure - dot(difference(own.load, other.load), side.normal);
  const bool is_known = !own.has_unknown_density && !other.has_unknown_density;
  if (jump == 0 && (is_known || own.is_loaded == other.is_loaded)) return std::nullopt;
  return Corner{SingularCause::rim_of_pressure, 1, side.ray, is_known ? std::abs(jump) : NAN};
}

/// A uniform gradient meets the conditions of a straight wall, or of a right angle between a fixed face and a free one,
/// only if their loads agree. If they do not, the solution has a term r log r.
std::optional<Corner> clash_of_loads(const Fan& fan, const Wedge& wedge, const Equation& equation) {
  if (fan.is_closed || fan.has_contact || wedge.sectors.size() > 1) return std::nullopt;
  const bool is_first_fixed = fan.flanks[0].condition.fixes_any();
  const FanBlade::Side& side = fan.flanks[is_first_fixed ? 1 : 0];
  const FaceCondition &free = side.condition, &other = fan.flanks[is_first_fixed ? 0 : 1].condition;
  const auto is_opening = [&](double angle) { return std::abs(opening_of(wedge) - angle) < 1e-9; };
  if (free.fixes_any()) return std::nullopt;
  if (other.fixes_any()) {
    const bool may_clash = equation.is(EquationKind::diffusion) && is_opening(straight_angle / 2);
    return may_clash ? clash_with_fixed_value(side, other.fixed_value) : std::nullopt;
  }
  if (!is_opening(straight_angle)) return std::nullopt;
  Point jump = difference(free.load, other.load);
  // A jump in pressure leaves the stress bounded. Facets turn a part of it into shear.
  const double least = equation.is(EquationKind::solid) ? 0.4 * length_of(jump) : 0;
  if (equation.is(EquationKind::solid)) jump = plus_scaled(jump, -dot(jump, side.normal), side.normal);
  const bool jumps = length_of(jump) > std::max(least, 0.01 * (length_of(free.load) + length_of(other.load))) ||
                     differ(free.film, other.film) || differ(free.from_ambient, other.from_ambient);
  if (jumps) return Corner{SingularCause::rim_of_load, 1, side.ray};
  return equation.is(EquationKind::solid) ? jump_in_pressure(side, other) : std::nullopt;
}

std::optional<Corner> corner_of_fan(const Fan& fan, const Equation& equation) {
  const std::optional<Wedge> wedge = wedge_of(fan, equation);
  // Bodies that may slide are taken as bonded, which is fair only at the edge of a punch.
  if (!wedge || (fan.has_contact && (fan.is_closed || opening_of(*wedge) <= 1.01 * straight_angle)))
    return std::nullopt;
  const double exponent = exponent_of(*wedge, equation);
  std::optional<Corner> corner =
      exponent < 1 ? Corner{cause_of(fan, *wedge, equation), exponent} : clash_of_loads(fan, *wedge, equation);
  if (corner) corner->yields = std::ranges::any_of(fan.blades, [](const FanBlade* one) { return one->moduli.yields; });
  return corner;
}

}  // namespace

std::optional<Corner> corner_at(const Spot& spot, std::span<const TouchingCell> cells, const Conditions& conditions) {
  std::vector<FanBlade> blades;
  blades.reserve(cells.size());
  for (const TouchingCell& touch : cells) blades.push_back(blade_of(touch, spot, conditions).value_or(FanBlade()));
  blades = from_all_ranks(conditions.mesh().communicator, std::move(blades));
  // With a cell missing, its neighbours' faces would pass for outer ones.
  if (std::ranges::any_of(blades, [](const FanBlade& blade) { return blade.angle == 0; })) return std::nullopt;
  FanBuilder builder(std::move(blades));
  std::optional<Corner> worst;
  for (const Fan& fan : builder.fans())
    if (const std::optional<Corner> corner = corner_of_fan(fan, conditions.equation());
        corner && (!worst || corner->exponent < worst->exponent))
      worst = corner;
  return worst;
}

}  // namespace lobatto
