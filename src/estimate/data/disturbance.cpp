#include "estimate/data/disturbance.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "kernels/frame.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// Sums signed amounts in a few blocks of the body. Those in a block cancel. Those of unlike sign in different blocks
/// do not, but are taken as independent.
class BlockSums {
 public:
  explicit BlockSums(const BoundingBox& box) : box_(box) {}

  void add(const Point& at, double amount) {
    int index = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double side = box_.upper[axis] - box_.lower[axis];
      const double part = side > 0 ? (at[axis] - box_.lower[axis]) / side : 0;
      index = across * index + std::clamp(static_cast<int>(across * part), 0, across - 1);
    }
    sums_[index] += amount;
  }

  /// Collective.
  double magnitude(const Communicator& communicator) {
    communicator.reduce(std::span<double>(sums_), MPI_SUM);
    double net = 0, scatter = 0;
    for (const double sum : sums_) {
      net += sum;
      scatter = std::hypot(scatter, sum);
    }
    return std::max(std::abs(net), scatter);
  }

 private:
  static constexpr int across = 4;

  BoundingBox box_;
  std::array<double, across * across * across> sums_{};
};

/// The entities that were passed over are taken to miss as much, for their doubt, as those that stand for them.
std::vector<std::pair<Entity, double>> shares_of(const Survey& survey, std::span<const double> amounts,
                                                 const Communicator& communicator) {
  std::array<double, 4> sums{};
  auto& [examined, missed, doubted, passed_over] = sums;
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    examined += amounts[i];
    missed += (survey.examined[i].weight - 1) * amounts[i];
    doubted += (survey.examined[i].weight - 1) * survey.examined[i].doubt;
  }
  for (const RoughEntity& one : survey.passed_over) passed_over += one.doubt;
  communicator.reduce(std::span<double>(sums), MPI_SUM);
  const double ratio = doubted > 0 ? missed / doubted : 0, total = examined + ratio * passed_over;
  std::vector<std::pair<Entity, double>> shares;
  if (!(total > 0)) return shares;
  shares.reserve(amounts.size() + survey.passed_over.size());
  for (std::size_t i = 0; i < amounts.size(); ++i) shares.emplace_back(survey.examined[i].entity, amounts[i] / total);
  for (const RoughEntity& one : survey.passed_over) shares.emplace_back(one.entity, ratio * one.doubt / total);
  return shares;
}

void raise_to(NearField& field, const NearField& other, double factor) {
  field = {std::max(field.unknown, factor * other.unknown), std::max(field.flux, factor * other.flux)};
}

/// Turns the formula's missed integrals into point loads and dipoles, and finds their fields.
class MissedLoads {
 public:
  MissedLoads(const DataFormula& formula, const Survey& survey, const Equation& equation, const BodyScales& body)
      : formula_(&formula), survey_(&survey), equation_(&equation), body_(&body), mesh_(&equation.evidence().mesh) {}

  Disturbance find() const {
    const std::vector<Answer>& answers = equation_->evidence().answers;
    Disturbance found{.at_probes = std::vector<NearField>(answers.size())};
    BlockSums loads(body_->box);
    std::vector dipoles(3, loads);
    double largest_factor = 0;
    std::vector<double> amounts;
    for (const ExaminedEntity& one : survey_->examined) {
      const Source source = source_of(one);
      loads.add(one.centre(), one.weight * source.far_load);
      for (int axis = 0; axis < 3; ++axis) dipoles[axis].add(one.centre(), one.weight * source.far_dipole[axis]);
      largest_factor = std::max(largest_factor, source.far_factor);
      amounts.push_back(std::abs(source.far_load) + length_of(source.far_dipole));
      const NearField peak = field_of(source, one, source.width);
      found.near_energy += one.weight * peak.unknown * (std::abs(source.load) + source.dipole / source.width) / 2;
      found.width = std::min(found.width, source.width);
      raise_to(found.at_peak, peak, survey_->unseen());
      for (std::size_t i = 0; i < answers.size(); ++i)
        if (answers[i].entry != nullptr && answers[i].entry->kind == ReportKind::probe)
          raise_to(found.at_probes[i], field_of(source, one, distance(answers[i].entry->at, one, source)), 1);
    }
    const Communicator& communicator = mesh_->communicator;
    found.load = loads.magnitude(communicator);
    for (BlockSums& along_axis : dipoles) found.load = std::hypot(found.load, along_axis.magnitude(communicator));
    found.seen_load = communicator.max(largest_factor) * survey_->seen_magnitude;
    found.width = communicator.min(found.width);
    found.near_energy = communicator.sum(found.near_energy);
    const auto reduce = [&](NearField& near) { near = {communicator.max(near.unknown), communicator.max(near.flux)}; };
    reduce(found.at_peak);
    std::ranges::for_each(found.at_probes, reduce);
    found.shares = shares_of(*survey_, amounts, communicator);
    return found;
  }

 private:
  struct Source {
    double load = 0, dipole = 0;
    double width = 0;
    /// The loads that would change the whole body as much as its mean and its first moment do.
    double far_load = 0;
    Point far_dipole{};
    double far_factor = 0;  ///< `far_load` for each unit of the formula's integral
  };

  double depth_at(const ExaminedEntity& one) const {
    return mesh_->is_axisymmetric ? kernels::circumference(one.centre()[0]) : 1;
  }

  /// The thermal strain for each unit of this formula.
  double strain_factor(const Point& at) const {
    const Value& material = *formula_->record;
    if (formula_->key != "expansion") return std::abs(equation_->number(material, "expansion", at));
    const double temperature = equation_->number(material, "temperature", at);
    return std::abs(temperature - equation_->number(material, "reference_temperature", at));
  }

  /// The load, or else the dipole, for each unit of the formula's integral.
  double factor_at(const ExaminedEntity& one) const {
    const Point at = one.centre();
    const double modulus = equation_->moduli(one.entity, at).modulus;
    switch (formula_->role) {
      case FormulaRole::ambient: return film_coefficient(*equation_, *formula_->record, at);
      case FormulaRole::fixed_value: return modulus;
      case FormulaRole::thermal_strain: return modulus * strain_factor(at);
      case FormulaRole::initial_value:
        return capacity_at(*equation_, one.entity, at) * (formula_->key == "initial" ? 1 : equation_->time());
      default: return 1;
    }
  }

  Source source_of(const ExaminedEntity& one) const {
    const double factor = factor_at(one), missed = factor * one.missed();
    const Point moment = plus_scaled({}, factor, difference(one.found.dipole(), one.seen.dipole()));
    const double width = std::max(std::pow(one.found.concentrated_measure() / depth_at(one), 1.0 / survey_->dimension),
                                  1e-9 * one.size());
    if (formula_->role != FormulaRole::fixed_value && formula_->role != FormulaRole::thermal_strain)
      return {missed, length_of(moment), width, missed, plus_scaled({}, 2 / body_->length, moment), factor};
    const double arm = formula_->role == FormulaRole::fixed_value ? body_->thickness / 2 : body_->length / 2;
    return {0, std::abs(missed), width, missed / arm, plus_scaled({}, 2 / (arm * body_->length), moment), factor / arm};
  }

  /// The feature lies somewhere in its entity.
  static double distance(std::span<const double> probe, const ExaminedEntity& one, const Source& source) {
    const bool is_high = one.found.mean() < one.found.range.middle();
    Point offset{};
    for (std::size_t axis = 0; axis < probe.size() && axis < 3; ++axis)
      offset[axis] = probe[axis] - (is_high ? one.found.at_high : one.found.at_low)[axis];
    return std::max(length_of(offset), source.width);
  }

  NearField field_of(const Source& source, const ExaminedEntity& one, double radius) const {
    // What was missed at the start has spread out since.
    if (formula_->role == FormulaRole::initial_value && !equation_->is(EquationKind::solid) && body_->capacity > 0)
      radius = std::max(radius, 2 * std::sqrt(body_->modulus / body_->capacity));
    const double area = depth_at(one) * std::pow(std::numbers::sqrt3 * radius, mesh_->dimension - 1);
    const double flux = (std::abs(source.load) + source.dipole / radius) / area;
    const double modulus = equation_->moduli(one.entity, one.centre()).modulus;
    return {flux * radius / (modulus + body_->capacity * radius * radius), flux};
  }

  const DataFormula* formula_;
  const Survey* survey_;
  const Equation* equation_;
  const BodyScales* body_;
  const Mesh* mesh_;
};

/// The unit normal of the formula's level between its extremes in a cell.
Point layer_normal(const SpatialFormula& formula, const ExaminedEntity& one, int space_dimension) {
  Point low = one.found.at_low, high = one.found.at_high;
  for (int halving = 0; halving < 30; ++halving) {
    const Point middle = plus_scaled(low, 0.5, difference(high, low));
    (formula(middle) < one.found.range.middle() ? low : high) = middle;
  }
  Point normal{};
  constexpr int steps = 4;  // along each side of a cube of directions
  for (int index = 0; index < std::pow(steps, space_dimension); ++index) {
    Point direction{};
    for (int axis = 0, rest = index; axis < space_dimension; ++axis, rest /= steps)
      direction[axis] = rest % steps - (steps - 1) / 2.0;
    const double value = formula(plus_scaled(low, 1e-6 * one.size(), direction));
    normal = plus_scaled(normal, (value - one.found.range.low) / one.found.range.width(), unit_vector(direction));
  }
  return length_of(normal) > 0 ? unit_vector(normal) : Point{};
}

/// The energy by which a cell is in truth softer, and stiffer. Layers act by their harmonic mean on the flux that
/// crosses them, and by their arithmetic mean on the rest.
std::array<double, 2> energy_changes(const DataFormula& formula, const ExaminedEntity& one, const CellResponse& cell,
                                     const Equation& equation) {
  const Mesh& mesh = equation.evidence().mesh;
  const Interval range = hull(one.seen.range, one.found.range);
  const bool is_modulus = formula.key == equation.names().modulus;
  if (!(range.width() > 0) || !(cell.energy > 0)) return {};
  if (range.low <= 0 || formula.key == "poisson" || formula.record->find("x") != nullptr) {
    const double size = is_modulus ? 1 / cell.resistivity : std::max(-range.low, range.high);
    return {0, cell.energy * std::abs(one.found.mean() - one.seen.mean()) / size};
  }
  const bool is_inverse = is_modulus && equation.is(EquationKind::curl);
  const auto mean = [&](const FormulaIntegrals& f) { return is_inverse ? 1 / f.harmonic_mean() : f.mean(); };
  const auto harmonic = [&](const FormulaIntegrals& f) { return is_inverse ? 1 / f.mean() : f.harmonic_mean(); };
  const Point normal =
      layer_normal({formula.expression, equation.time(), equation.temperature()}, one, mesh.space_dimension);
  const double crossing = length_of(cell.mean_flux.through(normal, equation.names().kind));
  double across = 0;
  for (const Flux& flux : cell.weighted)
    across += std::pow(length_of(flux.through(normal, equation.names().kind)), 2) / cell.energy;
  // Where the solve has seen the soft side, a flux that seems to graze it only follows a curved interface.
  const double grazing = harmonic(one.seen) < 3 * harmonic(one.found) ? 0.3 : 0;
  across = std::clamp((across - grazing) / (1 - grazing), 0.0, 1.0);

  // A polynomial cannot bend at a jump, so the solve acts as if the layers were mixed.
  const double in_series = (one.has_jump ? mean(one.seen) : harmonic(one.seen)) / harmonic(one.found) - 1;
  const double in_parallel = mean(one.found) / mean(one.seen) - 1;
  double softer = std::max(in_series, 0.0) * across * cell.energy;
  // The layers take no more energy than the mean flux gives them, unless they are bent.
  if (is_modulus)
    softer =
        std::min(softer, across * std::max(cell.volume * crossing * crossing / (2 * harmonic(one.found)), cell.energy));
  softer += std::max(-in_parallel, 0.0) * (1 - across) * cell.energy;
  const double stiffer = (std::max(-in_series, 0.0) * across + std::max(in_parallel, 0.0) * (1 - across)) * cell.energy;
  // The flux goes round a small inclusion, whatever its contrast.
  const double part = one.found.feature_span;
  const double most = mesh.dimension > 1 && part < 0.5 ? 4 * std::pow(part, mesh.dimension) * cell.energy : HUGE_VAL;
  return {std::min(softer, most), std::min(stiffer, most)};
}

Disturbance missed_stiffness(const DataFormula& formula, const Survey& survey, const Equation& equation,
                             const BodyScales& body) {
  const Communicator& communicator = equation.evidence().mesh.communicator;
  std::vector<Entity> cells;
  cells.reserve(survey.examined.size());
  for (const ExaminedEntity& one : survey.examined) cells.push_back(one.entity);
  const std::vector<CellResponse> responses = responses_in(equation, cells, equation.evidence().input.quadrature.value);
  std::array<double, 3> sums{};
  std::vector<double> amounts;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto [softer, stiffer] = energy_changes(formula, survey.examined[i], responses[i], equation);
    const double weight = survey.examined[i].weight;
    sums = {sums[0] + weight * softer, sums[1] + weight * stiffer, sums[2] + weight * responses[i].energy};
    amounts.push_back(softer + stiffer);
  }
  communicator.reduce(std::span<double>(sums), MPI_SUM);
  Disturbance found{.shares = shares_of(survey, amounts, communicator)};
  const double energy = std::max(body.energy, sums[2]);
  if (!(energy > 0)) return found;
  found.softening = sums[0] / energy;
  found.stiffening = sums[1] / energy;
  if (formula.key == equation.names().modulus && survey.found_range.low > 0) {
    // The extremes of a smooth formula lie a little beyond its quadrature points, and the fields read them there.
    found.gradient_excess = std::max(survey.seen_range.low / survey.found_range.low - 2, 0.0);
    found.flux_excess = std::max(survey.found_range.high / survey.seen_range.high - 2, 0.0);
    if (equation.is(EquationKind::curl)) std::swap(found.gradient_excess, found.flux_excess);
    // Beside any inclusion, both fields may double.
    const double beside = std::min(1.0, found.gradient_excess + found.flux_excess);
    found.gradient_excess = std::max(found.gradient_excess, beside);
    found.flux_excess = std::max(found.flux_excess, beside);
  }
  return found;
}

/// The answers are taken to change as the coefficient's integral does, or twice as much where the solution is large.
Disturbance missed_weight(const DataFormula& formula, const Survey& survey, const Equation& equation,
                          const BodyScales& body) {
  const Communicator& communicator = equation.evidence().mesh.communicator;
  BlockSums sums(body.box);
  std::vector<double> amounts;
  for (const ExaminedEntity& one : survey.examined) {
    sums.add(one.centre(), one.weight * one.missed());
    amounts.push_back(std::abs(one.missed()));
  }
  const double missed = sums.magnitude(communicator);
  const double whole = formula.key == "density" ? survey.seen_magnitude : std::max(survey.seen_magnitude, missed);
  return {.softening = whole > 0 ? 2 * missed / whole : 0, .shares = shares_of(survey, amounts, communicator)};
}

}  // namespace

void Disturbance::add(double weight, const Disturbance& other) {
  load += weight * other.load;
  seen_load += weight * other.seen_load;
  width = std::min(width, other.width);
  near_energy += weight * other.near_energy;
  raise_to(at_peak, other.at_peak, weight);
  at_probes.resize(other.at_probes.size());
  for (std::size_t i = 0; i < at_probes.size(); ++i) raise_to(at_probes[i], other.at_probes[i], weight);
  for (const auto& [entity, share] : other.shares) shares.emplace_back(entity, weight * other.load * share);
}

Disturbance disturbance_of(const DataFormula& formula, const Survey& survey, const Equation& equation,
                           const BodyScales& body) {
  if (formula.role == FormulaRole::stiffness) return missed_stiffness(formula, survey, equation, body);
  if (formula.role == FormulaRole::weight) return missed_weight(formula, survey, equation, body);
  return MissedLoads(formula, survey, equation, body).find();
}

}  // namespace lobatto
