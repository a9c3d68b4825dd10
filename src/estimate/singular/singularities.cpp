#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

#include "base/log.h"
#include "estimate/quick_estimates.h"
#include "estimate/singular/advice.h"
#include "estimate/singular/concentrations.h"
#include "estimate/singular/imbalance.h"
#include "estimate/singular/overshoot.h"
#include "estimate/sizes.h"
#include "mesh/geometry/vectors.h"
#include "mesh/search/box_tree.h"
#include "model/fields/turned_field.h"
#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

/// A peak belongs to a vertex of its cell only if the field there has this fraction of its height.
constexpr double least_height = 2.0 / 3;

/// So many vertices, or concentrated conditions, are examined for one answer.
constexpr std::size_t most_suspects = 8;

struct Finding {
  SingularCause cause{};
  Point at{};
};

bool is_support(SingularCause cause) {
  return cause == SingularCause::point_support || cause == SingularCause::line_support;
}

/// The first few of all ranks, by their distance from a place. Collective.
std::vector<Concentration> nearest_few(std::vector<Concentration> list, const Point& place, const Mesh& mesh) {
  const auto cut = [&] {
    std::ranges::sort(list, {}, [&](const Concentration& one) {
      return std::tuple(length_of(difference(one.at, place)), one.at, one.cause);
    });
    const auto are_same = [](const Concentration& a, const Concentration& b) {
      return a.at == b.at && a.cause == b.cause && a.load == b.load;
    };
    list.erase(std::unique(list.begin(), list.end(), are_same), list.end());
    list.resize(std::min(list.size(), most_suspects));
  };
  cut();
  list = from_all_ranks(mesh.communicator, std::move(list));
  cut();
  return list;
}

/// Examines one answer. All its methods are collective.
class Inquiry {
 public:
  Inquiry(const Answer& answer, const Conditions& conditions)
      : answer_(&answer),
        conditions_(&conditions),
        equation_(&conditions.equation()),
        mesh_(&conditions.mesh()),
        role_(equation_->role_of(answer)) {}

  std::optional<Finding> find() {
    const ReportEntry& entry = *answer_->entry;
    if (entry.kind == ReportKind::of_physics)
      return entry.keys.find(equation_->names().flow) != nullptr ? of_flow() : std::nullopt;
    region_ =
        named_groups(*mesh_, entry.groups, entry.kind == ReportKind::energy ? mesh_->dimension : 0, mesh_->dimension);
    if (is_pointwise(*answer_)) return role_ == FieldRole::other ? std::nullopt : of_point_value();
    return entry.kind == ReportKind::energy || role_ == FieldRole::power ? of_energy() : std::nullopt;
  }

 private:
  bool is_in_region(const Point& at) const { return region_.empty() || lies_on(*mesh_, region_, at); }
  bool is_probe() const { return answer_->entry->kind == ReportKind::probe; }
  double sign() const { return answer_->entry->kind == ReportKind::min ? -1 : 1; }

  /// False outside the mesh, and for a load that a support takes. `cells` are this rank's at its place.
  bool acts(const Concentration& one, std::span<const TouchingCell> cells) const {
    if (mesh_->communicator.all(cells.empty())) return false;
    return one.load == Point{} ||
           length_of(conditions_->unsupported_part(one.load, one.at, cells)) > 1e-6 * length_of(one.load);
  }

  std::optional<Finding> of_flow() const {
    const std::vector<const Group*> outlet = boundary_groups(*mesh_, answer_->entry->groups);
    const std::vector<Concentration> jumps = nearest_few(jumps_of_fixed_values(*conditions_, outlet), {}, *mesh_);
    return jumps.empty() ? std::nullopt : std::optional(Finding{jumps.front().cause, jumps.front().at});
  }

  std::optional<Finding> of_energy() const {
    std::vector<Concentration> list = concentrated_conditions(*conditions_, std::nullopt);
    std::erase_if(list, [](const Concentration& one) { return is_support(one.cause); });
    for (const Concentration& jump : jumps_of_fixed_values(*conditions_)) list.push_back(jump);
    for (const Concentration& one : nearest_few(std::move(list), {}, *mesh_))
      if (is_in_region(one.at) && acts(one, Neighbourhood(*mesh_, one.at, true).cells_at({one.at})))
        return Finding{one.cause, one.at};
    return std::nullopt;
  }

  std::optional<Finding> of_point_value() {
    const ReportEntry& entry = *answer_->entry;
    const std::span<const double> given = answer_->place();
    if (given.empty()) return std::nullopt;
    // A flat mesh may lie in any plane z = const, and a place has only the coordinates that vary.
    if (mesh_->space_dimension < 3) place_ = bounding_box(*mesh_).lower;
    std::copy_n(given.begin(), std::min<std::size_t>(given.size(), mesh_->space_dimension), place_.begin());
    field_ = find_field(equation_->evidence().observables.fields, entry.field);
    if (const Value* axes = entry.keys.find("axes"))
      field_ = turned_field(std::move(field_), cylindrical_axes_of((*axes)["cylindrical"], *mesh_), *mesh_);

    std::vector<Concentration> list = concentrated_conditions(*conditions_, place_);
    const bool is_derivative = role_ != FieldRole::unknown;
    if (is_derivative)
      for (const Concentration& jump : jumps_of_fixed_values(*conditions_)) list.push_back(jump);
    else
      std::erase_if(list, [&](const Concentration& one) { return !raises_unknown(one.load); });
    list = nearest_few(std::move(list), place_, *mesh_);
    if (list.empty() && !is_derivative) return std::nullopt;

    const Neighbourhood around(*mesh_, place_, conditions_->is_conforming());
    if (around.size() == 0) return std::nullopt;
    if (is_derivative) height_ = height_at({place_}, around);
    if (is_derivative && !is_probe() && !(height_ > 0)) return std::nullopt;
    for (const Concentration& one : list)
      if (explains(one, around)) return Finding{one.cause, one.at};
    if (!is_derivative) return std::nullopt;
    const std::optional<Finding> corner = at_corners(around);
    return corner ? corner : at_rim_of_pressure(around);
  }

  /// Whether the unknown grows, at such a load, in the sense that the answer looks for.
  bool raises_unknown(const Point& load) const {
    if (answer_->entry->keys.find("axes") != nullptr || field_.components > 1) return load != Point{};
    const double growth = field_.measure ? field_.measure->of(load.data()) : load[0];
    return is_probe() ? growth != 0 : sign() * growth > 0;
  }

  /// A peak may lie anywhere in a cell that touches the singularity, but a probe must be on it.
  bool is_close(const Point& at, const Neighbourhood& around) const {
    return is_probe() ? length_of(difference(at, place_)) <= 1e-5 * around.size() : holds(around.box(), at);
  }

  /// The field's extreme over the cells at a spot, times sign(). Cells outside a region of cells do not count.
  double height_at(const Spot& spot, const Neighbourhood& around) const {
    const bool has_cells_alone = !region_.empty() && std::ranges::all_of(region_, [&](const Group* group) {
      return group->dimension == mesh_->dimension;
    });
    double height = -HUGE_VAL;
    for (const TouchingCell& touch : is_probe() ? std::vector<TouchingCell>() : around.cells_at(spot)) {
      if (has_cells_alone && !has_member(region_, mesh_->dimension, touch.cell)) continue;
      FieldSampler sampler(field_, equation_->evidence().solution.nodal(), touch.cell.block, {&touch.reference, 1});
      height = std::max(height, sign() * sampler(touch.cell.cell).front());
    }
    return mesh_->communicator.max(height);
  }

  /// A stress that yielding caps is bounded.
  bool is_capped(bool yields) const { return yields && field_.is_capped && role_ == FieldRole::flux; }

  Imbalance imbalance(const Spot& spot, std::span<const TouchingCell> cells) {
    if (!noise_) noise_ = noise_of(*equation_);
    return imbalance_at(spot, cells, *conditions_, *noise_);
  }

  bool explains(const Concentration& one, const Neighbourhood& around) {
    if (!is_close(one.at, around) || !is_in_region(one.at)) return false;
    const std::vector<TouchingCell> cells = around.cells_at({one.at});
    const bool yields = std::ranges::any_of(
        cells, [&](const TouchingCell& touch) { return equation_->moduli(touch.cell, touch.inside).yields; });
    if (!acts(one, cells) || is_capped(mesh_->communicator.any(yields))) return false;
    if (!is_support(one.cause)) return true;
    // A component swings about in the cells at a support, and may have the other sign at the support itself.
    const bool is_high = is_probe() || height_at({one.at}, around) >= least_height * height_ ||
                         flux_at(cells, *equation_) >= flux_at(around.cells_at({place_}), *equation_);
    // A support that only stops a rigid motion carries nothing.
    return is_high && imbalance({one.at}, cells).at_spot > 0.3;
  }

  /// Whether the field reads the part of the gradient that is unbounded.
  bool is_seen(const Corner& corner) const {
    if (is_capped(corner.yields)) return false;
    if (corner.exponent < 1 || !field_.measure || field_.measure->kind != Measure::Kind::component) return true;
    return field_.measure->components == 3 && std::abs(field_.measure->of(corner.direction.data())) > 0.5;
  }

  std::optional<SingularCause> cause_at(const Spot& spot, const Neighbourhood& around) {
    const std::vector<TouchingCell> cells = around.cells_at(spot);
    const std::optional<Corner> corner = corner_at(spot, cells, *conditions_);
    if (!corner || corner->cause == SingularCause::rim_of_pressure || !is_seen(*corner)) return std::nullopt;
    // A smooth solution misses too, on a coarse mesh, but by less, and by as much at either end of a face.
    const auto [at_spot, at_far_ends, load] = imbalance(spot, cells);
    const double strength = corner->exponent < 1 ? std::max(1 - corner->exponent, 0.05) : 0.25;
    const bool is_excited = at_spot > 0.5 * strength || (at_spot > 0.1 * strength && at_spot > 1.5 * at_far_ends);
    // The solution may be too coarse to show a clash that the case states, as under a large film coefficient.
    const bool is_stated =
        corner->clash > 0 && corner->clash > 0.1 * strength * std::max(load, flux_at(cells, *equation_));
    return is_excited || is_stated ? std::optional(corner->cause) : std::nullopt;
  }

  /// The vertices that the answer may belong to, the highest first.
  std::vector<Spot> suspects(const Neighbourhood& around) const {
    std::vector<std::pair<double, Spot>> ranked;
    for (const Spot& vertex : around.vertices()) {
      if (!is_close(vertex.at, around)) continue;
      const double height = is_probe() ? 0 : height_at(vertex, around);
      if (is_probe() || height >= least_height * height_) ranked.emplace_back(-height, vertex);
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, Spot>::first);
    std::vector<Spot> spots;
    for (const auto& [height, vertex] : ranked)
      if (spots.size() < most_suspects && is_in_region(vertex.at)) spots.push_back(vertex);
    return spots;
  }

  std::optional<Finding> at_corners(const Neighbourhood& around) {
    const bool has_edges = mesh_->dimension == 3;
    for (const Spot& spot : has_edges ? around.edges_through_place() : std::vector<Spot>())
      if (const std::optional<SingularCause> cause = cause_at(spot, around)) return Finding{*cause, place_};
    for (const Spot& vertex : suspects(around))
      for (const Spot& spot : has_edges ? around.edges_from(vertex) : std::vector{vertex})
        if (const std::optional<SingularCause> cause = cause_at(spot, around)) return Finding{*cause, vertex.at};
    return std::nullopt;
  }

  std::optional<Overshoot> overshoot_near(const Neighbourhood& around) const {
    const bool has_edges = mesh_->dimension == 3;
    std::vector<Spot> spots = has_edges ? around.edges_through_place() : std::vector<Spot>();
    for (const Spot& vertex : around.vertices())
      if (is_close(vertex.at, around) && is_on_loaded_face(around.cells_at(vertex), *conditions_))
        for (const Spot& spot : has_edges ? around.edges_from(vertex) : std::vector{vertex}) spots.push_back(spot);
    for (const Spot& spot : spots)
      if (std::optional<Overshoot> overshoot = overshoot_at(spot, around, *conditions_, *answer_)) return overshoot;
    return std::nullopt;
  }

  /// The overshoot there is a part of the error. It is a finding only if it stands in the way of the accuracy.
  std::optional<Finding> at_rim_of_pressure(const Neighbourhood& around) const {
    const Case& input = equation_->evidence().input;
    if (!equation_->is(EquationKind::solid) || !input.study.has_loads) return std::nullopt;
    const std::optional<Overshoot> overshoot = overshoot_near(around);
    if (!overshoot) return std::nullopt;
    const double fraction = overshoot->error / length_of_entries(answer_->values);
    // At a low degree, the overshoot may hide a true peak elsewhere, which the next degree will show.
    const bool is_final =
        overshoot->is_isolated && (input.document.find("degree") != nullptr || input.degree.value > 2);
    if (input.accuracy.wanted && is_final && fraction > *input.accuracy.wanted / 2)
      return Finding{SingularCause::rim_of_pressure, overshoot->at};
    allow_for(*overshoot, *answer_, *mesh_);
    if (!input.accuracy.wanted && fraction > 0.01)
      log::notice(
          fmt::format("{} lies beside a jump in the pressure at ({:.4g}), where the stress overshoots on every "
                      "mesh. Its error allows for that.",
                      answer_->name, fmt::join(std::span(overshoot->at).first(mesh_->space_dimension), ", ")));
    return std::nullopt;
  }

  const Answer* answer_;
  const Conditions* conditions_;
  const Equation* equation_;
  const Mesh* mesh_;
  FieldRole role_;
  std::vector<const Group*> region_;
  Field field_;
  Point place_{};
  double height_ = 0;  ///< of the field at the place
  std::optional<Noise> noise_;
};

void examine(const Answer& answer, const Equation& equation) {
  const Conditions conditions(equation);
  if (const std::optional<Finding> finding = Inquiry(answer, conditions).find())
    answer.error->singularity = described_singularity(finding->cause, finding->at, answer, equation);
}

}  // namespace

void find_singularities(Evidence& evidence) {
  if (evidence.mesh.dimension == 1) return;
  for (const Physics* physics : governing_physics(evidence.input)) {
    std::vector<Answer> answers = evidence.answers;
    std::erase_if(answers, [&](const Answer& answer) {
      return answer.entry == nullptr || !belongs_to(answer, *physics, evidence.input);
    });
    if (answers.empty()) continue;
    const Equation equation(evidence, *physics);
    const bool is_cavity = equation.is(EquationKind::curl) && evidence.input.analysis == Analysis::modal;
    for (const Answer& answer : answers)
      examine(answer,
              is_cavity && equation.role_of(answer) == FieldRole::unknown ? equation.as_electrostatic() : equation);
  }
}

}  // namespace lobatto
