#include "estimate/singular/imbalance.h"

#include <algorithm>

#include "estimate/equation/cell_fluxes.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/face_normals.h"

namespace lobatto {
namespace {

/// The flux through a face from one of its cells: at the spot, at the face's far end, and at its centre.
struct FaceReading {
  FaceName name{};
  FaceCondition condition{};
  std::array<Point, 3> through{};
  double flux = 0;  ///< the whole flux's size at the spot
  double modulus = 0;
  double noise = 0;
};

std::array<Point, 3> reading_points(const EntityKind& face, const Point& spot) {
  const Shape shape = face.cell_block().shape, own = face.entity().shape;
  const Point centre = point_in_cell(shape, face.entity(), reference_centre(own));
  const Point far_end = plus_scaled(centre, is_tensor(own) ? 1 : 0.5, difference(centre, spot));
  return {just_inside(shape, spot), just_inside(shape, far_end), just_inside(shape, centre)};
}

void read_faces(const TouchingCell& touch, const Spot& spot, const Conditions& conditions, const Noise& noise,
                std::vector<FaceReading>& readings) {
  const Mesh& mesh = conditions.mesh();
  const Equation& equation = conditions.equation();
  std::vector<Point> points;
  for (const TouchingCell::Face& face : touch.faces)
    for (const Point& point :
         reading_points({&mesh, touch.cell.block, mesh.dimension - 1, face.entity.index}, touch.reference))
      points.push_back(point);
  if (points.empty()) return;
  CellFluxes sampler(equation, touch.cell.block, points);
  const std::span<const Flux> fluxes = sampler(touch.cell.cell);
  const GeometryMap map(mesh.blocks[touch.cell.block].shape, mesh.blocks[touch.cell.block].order, points);
  const double modulus = equation.moduli(touch.cell, touch.inside).modulus;
  int point = 0;
  for (const TouchingCell::Face& face : touch.faces) {
    FaceReading reading{face.name, conditions.on_face(face.entity, spot.at), {}, fluxes[point].size(),
                        modulus,   modulus * noise.in_gradient(touch.size)};
    const Point outward = outward_reference_normal({&mesh, touch.cell.block, mesh.dimension - 1, face.entity.index});
    for (Point& through : reading.through) {
      const Point normal =
          normal_of(map.jacobian(mesh.blocks[touch.cell.block].coordinates_of(touch.cell.cell), point), outward);
      through = reading.condition.free_part(fluxes[point++].through(normal, equation.names().kind), normal);
    }
    readings.push_back(reading);
  }
}

/// What balances the reading, if that is known: the other side of an inner face, or the load of an outer one. The flux
/// at a face's centre is close to an even load.
std::optional<std::array<Point, 2>> counterpart_of(const FaceReading& reading, const FaceReading* other) {
  const FaceCondition& face = reading.condition;
  if (other != nullptr) {
    const bool is_plain =
        !face.fixes_any() && !face.is_loaded && !other->condition.fixes_any() && !other->condition.is_loaded;
    return is_plain ? std::optional(std::array{other->through[0], other->through[1]}) : std::nullopt;
  }
  if (face.has_uneven_load || face.is_periodic || face.hangs) return std::nullopt;
  const Point load = plus_scaled({}, face.is_loaded || face.is_tied || face.may_touch ? -1 : 0, reading.through[2]);
  return std::array{load, load};
}

/// The largest size and the widest range of the unknown's components, from a sample of the cells. Collective.
std::pair<double, double> sampled_sizes(const Equation& equation) {
  constexpr int samples = 32;
  const Evidence& evidence = equation.evidence();
  const Field& unknown = *equation.field(equation.names().unknown);
  std::vector<double> ends(2 * static_cast<std::size_t>(unknown.components),
                           -HUGE_VAL);  // the highest, and -the lowest
  for (int index = 0; index < std::ssize(evidence.mesh.blocks); ++index) {
    const CellBlock& block = evidence.mesh.blocks[index];
    FieldSampler sampler(unknown, evidence.solution.nodal(), index, std::vector<Point>{reference_centre(block.shape)});
    for (int cell = 0; cell < block.count; cell += 1 + block.count / samples) {
      const std::span<const double> values = sampler(cell);
      for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = std::max(ends[i], (i % 2 == 0 ? 1 : -1) * values[i / 2]);
    }
  }
  evidence.mesh.communicator.reduce(std::span<double>(ends), MPI_MAX);
  double range = 0;
  for (std::size_t i = 0; i < ends.size(); i += 2) range = std::max(range, ends[i] + ends[i + 1]);
  return {std::ranges::max(ends), range};
}

}  // namespace

Imbalance imbalance_at(const Spot& spot, std::span<const TouchingCell> cells, const Conditions& conditions,
                       const Noise& noise) {
  std::vector<FaceReading> readings;
  for (const TouchingCell& touch : cells) read_faces(touch, spot, conditions, noise, readings);
  readings = from_all_ranks(conditions.mesh().communicator, std::move(readings));
  Imbalance worst;
  for (const FaceReading& reading : readings) {
    const FaceReading* other = nullptr;
    double flux = 0;
    for (const FaceReading& one : readings) {
      if (one.name == reading.name && &one != &reading) other = &one;
      if (one.modulus < 2 * reading.modulus) flux = std::max(flux, one.flux);  // a stiffer cell would hide a soft one
    }
    if (reading.condition.is_loaded) worst.load = std::max(worst.load, length_of(reading.through[2]));
    const auto counterpart = counterpart_of(reading, other);
    if (!counterpart || !(flux > reading.noise)) continue;
    const auto miss = [&](int i) { return length_of(plus_scaled(reading.through[i], 1, (*counterpart)[i])); };
    worst.at_spot = std::max(worst.at_spot, (miss(0) - reading.noise) / flux);
    worst.at_far_ends = std::max(worst.at_far_ends, miss(1) / flux);
  }
  return worst;
}

double flux_at(std::span<const TouchingCell> cells, const Equation& equation) {
  const Mesh& mesh = equation.evidence().mesh;
  double largest = 0;
  for (const TouchingCell& touch : cells) {
    const Point point = just_inside(mesh.blocks[touch.cell.block].shape, touch.reference);
    CellFluxes sampler(equation, touch.cell.block, {&point, 1});
    largest = std::max(largest, sampler(touch.cell.cell).front().size());
  }
  return mesh.communicator.max(largest);
}

Noise noise_of(const Equation& equation) {
  constexpr double margin = 30;
  const Evidence& evidence = equation.evidence();
  const auto [largest, range] = sampled_sizes(equation);
  const double tolerance = std::clamp(margin * evidence.input.solver.rtol, 1e-11, 1e-4);
  // An offset, as of a voltage, gets no margin, unless the unknown may be nothing but that.
  const double size = range > tolerance * largest ? std::max(range, largest / margin) : largest;
  const auto [lower, upper] = bounding_box(evidence.mesh);
  return {tolerance * size, 1e-13 * largest, 0.03 * length_of(difference(upper, lower))};
}

}  // namespace lobatto
