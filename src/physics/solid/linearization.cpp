// Stress linearisation, after ASME VIII-2 Annex 5-A: each component along a line through a wall is replaced by the
// straight distribution that has the same force and moment.
#include "physics/solid/linearization.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "base/text.h"
#include "mesh/geometry/vectors.h"
#include "model/fields/solution_sampler.h"
#include "model/fields/turned_field.h"
#include "model/sampling/line_quadrature.h"
#include "model/sampling/named_groups.h"
#include "model/sampling/place_points.h"
#include "model/supports/resultant.h"
#include "physics/solid/fields.h"

namespace lobatto {
namespace {

/// What is known at one point of the line. It travels between ranks as a row of doubles.
struct LinePoint {
  SymmetricTensor stress{};
  Point position{};
  Point tangent{};  ///< the derivative of the position along the fraction of the line
};
constexpr int line_point_width = sizeof(LinePoint) / sizeof(double);

struct LinearizedStress {
  SymmetricTensor membrane{};
  std::array<SymmetricTensor, 2> bending{};  ///< at the two ends
};

// These are for components whose x is the hoop direction of an axisymmetric mesh, y the meridional one, and z the line.

/// The stress along the line, and the shears along it, do not bend the wall.
constexpr std::array bends_wall{true, true, false, true, false, false};
/// These act on the cone that the line sweeps about the axis, whose area grows with the radius.
constexpr std::array acts_on_cone{false, true, false, true, true, true};

/// With s from -1/2 to 1/2 along the line, the section's width is in proportion to 1 + taper s.
double taper_of(double first_radius, double last_radius, double length) {
  const double mean = (first_radius + last_radius) / 2;
  return mean > 1e-9 * length ? std::clamp((last_radius - first_radius) / mean, -2.0, 2.0) : 0;
}

/// The result has its components along x, y and z.
LinearizedStress linearized(std::span<const LinePoint> points, std::span<const double> weights, bool is_axisymmetric) {
  const Point &first = points.front().position, &last = points.back().position;
  const Point chord = difference(last, first);
  const Directions local = directions_about(unit_vector(chord), {0, 0, 1});

  std::array<Point, 6> moments{};  // of each component, the integrals of it times 1, s and s²
  for (std::size_t i = 0; i < points.size(); ++i) {
    SymmetricTensor stress = points[i].stress;
    turn_components(local, stress);
    const double s = dot(difference(points[i].position, first), chord) / dot(chord, chord) - 0.5;
    const double weight = weights[i] * dot(points[i].tangent, chord) / dot(chord, chord);
    for (int k = 0; k < 6; ++k) moments[k] = plus_scaled(moments[k], weight * stress[k], {1, s, s * s});
  }

  LinearizedStress result;
  for (int k = 0; k < 6; ++k) {
    const double taper = is_axisymmetric && acts_on_cone[k] ? taper_of(first[0], last[0], length_of(chord)) : 0;
    const double centroid = taper / 12;
    const double membrane = moments[k][0] + taper * moments[k][1];
    const double moment = moments[k][1] + taper * moments[k][2] - centroid * membrane;
    const double slope = bends_wall[k] ? moment / (1.0 / 12 - centroid * centroid) : 0;
    result.membrane[k] = membrane;
    result.bending[0][k] = slope * (-0.5 - centroid);
    result.bending[1][k] = slope * (0.5 - centroid);
  }
  Directions back{};
  for (int n = 0; n < 9; ++n) back[n / 3][n % 3] = local[n % 3][n / 3];
  for (SymmetricTensor* tensor : {&result.membrane, &result.bending[0], &result.bending[1]})
    turn_components(back, *tensor);
  return result;
}

/// Marks the cells of a report's groups; null if it has none.
CellFilter cells_of_groups(const ReportEntry& entry, const Mesh& mesh) {
  const GroupNames names = names_of(entry.keys.find("groups"));
  if (names.empty()) return nullptr;
  std::vector<std::vector<bool>> allowed;
  for (const CellBlock& block : mesh.blocks) allowed.emplace_back(block.count);
  for (const Group* group : named_groups(mesh, names, mesh.dimension, mesh.dimension))
    for (const Entity& member : group->members) allowed[member.block][member.cell] = true;
  return [allowed = std::move(allowed)](int block, int cell) -> bool { return allowed[block][cell]; };
}

Point end_of_line(const ReportEntry& entry, const char* key, const Mesh& mesh) {
  const Value& end = entry.keys[key];
  return point_in_space(mesh, numbers_of(&end), end.place, fmt::format("`{}`", key));
}

LineQuadrature rule_of_line(const ReportEntry& entry, const Point& from, const Point& to, const Mesh& mesh,
                            int degree) {
  const std::string what = "the line of " + in_quotes(entry.name);
  if (!(length_of(difference(to, from)) > 1e-12 * length_of(from)))
    throw input_error(entry.place, what + " has no length", "Put `from` and `to` on opposite faces of the wall.");
  // Along a slanted line in a hexahedron, the stress has up to three times the element's degree.
  return line_quadrature(mesh, {from, to, entry.place, what}, 3 * degree / 2 + 3, cells_of_groups(entry, mesh));
}

/// The field whose value of the linearised tensors is reported.
Measure measure_to_linearize(const ReportEntry& entry, std::span<const Field> fields) {
  const Value& given = entry.keys["linearize"];
  const Field& field = find_field(fields, {given.text == "stress" ? "von_mises" : given.text, given.place});
  if (!field.measure || field.measure->whole_name != "stress")
    throw input_error(given.place, fmt::format("{} is no stress, so it cannot be linearised", given.text),
                      "Use stress, which gives von Mises stresses; or tresca, principal_1, or a component of stress.");
  return *field.measure;
}

class Linearization {
 public:
  Linearization(const ReportEntry& entry, std::span<const Field> fields, const Mesh& mesh, int degree,
                Kinematics kinematics)
      : name_(entry.name),
        mesh_(&mesh),
        stress_(find_field(fields, {"stress", entry.place})),
        measure_(measure_to_linearize(entry, fields)),
        from_(end_of_line(entry, "from", mesh)),
        to_(end_of_line(entry, "to", mesh)),
        rule_(rule_of_line(entry, from_, to_, mesh, degree)),
        line_moves_(kinematics == Kinematics::finite_strain) {
    if (const Value* axes = entry.keys.find("axes"))
      reported_axes_ = cylindrical_axes_of((*axes)["cylindrical"], mesh)
                           .directions_at(plus_scaled(from_, 0.5, difference(to_, from_)), to_);
  }

  ReportValue operator()(const Solution& solution) const {
    const std::vector<LinePoint> points = sample(solution.nodal());
    std::vector<double> values;
    if (mesh_->communicator.is_root()) values = measures_of(linearized(points, rule_.weights, mesh_->is_axisymmetric));
    mesh_->communicator.broadcast(values);
    return {.name = name_,
            .values = std::move(values),
            .is_list = true,
            .at = {},
            .labels = {"membrane", "bending", "membrane_plus_bending"}};
  }

 private:
  /// Appends some points of one cell. Their positions are left as displacements, or as 0 if the line does not move.
  void sample_cell(const NodalValues& solution, std::span<const PlacedPoints::Held> held,
                   std::vector<LinePoint>& points) const {
    std::vector<Point> references;
    for (const PlacedPoints::Held& point : held) references.push_back(point.reference);
    FieldSampler sampler(stress_, solution, held.front().block, references);
    const std::span<const double> stresses = sampler(held.front().cell);
    const CellState state = sampler.solution().state(0);
    const Point chord = difference(to_, from_);
    for (std::size_t i = 0; i < held.size(); ++i) {
      LinePoint& point = points.emplace_back(LinePoint{.tangent = chord});
      std::copy_n(&stresses[6 * i], 6, point.stress.begin());
      if (!line_moves_) continue;
      point.position = vector_at(state.values, i, solution.components);
      for (int c = 0; c < solution.components; ++c)
        point.tangent[c] += dot(state.gradients[i * solution.components + c], chord);
    }
  }

  /// Rank 0 gets all the points, in the order of the rule. Collective.
  std::vector<LinePoint> sample(const NodalValues& solution) const {
    const std::span<const PlacedPoints::Held> held = rule_.points.held();
    std::vector<LinePoint> points;
    mesh_->communicator.together([&] {
      for (auto first = held.begin(); first != held.end();) {
        const auto end = std::find_if(first, held.end(), [&](const PlacedPoints::Held& other) {
          return other.block != first->block || other.cell != first->cell;
        });
        sample_cell(solution, {first, end}, points);
        first = end;
      }
    });
    const std::vector<double> rows = rule_.points.to_requesters(
        {reinterpret_cast<const double*>(points.data()), points.size() * line_point_width}, line_point_width);
    points.resize(rule_.fractions.size());
    std::ranges::copy(rows, reinterpret_cast<double*>(points.data()));
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i].position =
          plus_scaled(plus_scaled(from_, 1, points[i].position), rule_.fractions[i], difference(to_, from_));
    return points;
  }

  std::vector<double> measures_of(const LinearizedStress& stress) const {
    const auto of = [&](const SymmetricTensor& membrane, const SymmetricTensor& bending) {
      SymmetricTensor sum{};
      for (int k = 0; k < 6; ++k) sum[k] = membrane[k] + bending[k];
      if (reported_axes_) turn_components(*reported_axes_, sum);
      return measure_.of(sum.data());
    };
    const std::array sums{of(stress.membrane, stress.bending[0]), of(stress.membrane, stress.bending[1])};
    // A tie, as in pure bending, goes to `from` whatever the rounding.
    const int worse = std::abs(sums[1]) > (1 + 1e-6) * std::abs(sums[0]) ? 1 : 0;
    return {of(stress.membrane, {}), of({}, stress.bending[worse]), sums[worse]};
  }

  std::string name_;
  const Mesh* mesh_;
  Field stress_;
  Measure measure_;
  Point from_, to_;
  LineQuadrature rule_;
  bool line_moves_;
  std::optional<Directions> reported_axes_;  ///< those at the middle of the line
};

}  // namespace

LinearizationReport bind_linearization(const ReportEntry& entry, std::span<const Field> fields, const Mesh& mesh,
                                       int degree, Kinematics kinematics) {
  return Linearization(entry, fields, mesh, degree, kinematics);
}

}  // namespace lobatto
