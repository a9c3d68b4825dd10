#include "estimate/data/sensitivity.h"

#include <algorithm>
#include <cmath>

#include "model/physics.h"

namespace lobatto {
namespace {

/// The error of the unknown or of the flux is at most this fraction of its size, if most of the formula has been seen.
double seen_bound(const Disturbance& missed) {
  return 2 * missed.load < missed.seen_load ? 1.5 * missed.load / missed.seen_load : HUGE_VAL;
}

double bounded_by_seen(double error, double size, const Disturbance& missed) {
  return size > 0 ? std::min(error, seen_bound(missed) * size) : error;
}

double energy_of_load(const Disturbance& missed, const BodyScales& body) {
  if (missed.load == 0) return 0;
  const double own = missed.load * missed.load * body.compliance(missed.width) / 2;
  return bounded_by_seen(own + 2 * std::sqrt(own * body.energy), 2 * body.energy, missed) + missed.near_energy;
}

/// A softer body has no less than no flux. Its unknown grows without limit only under loads.
double coefficient_fraction(const Disturbance& missed, bool can_grow) {
  return missed.stiffening + missed.softening / (can_grow ? 1 : 1 + missed.softening);
}

/// At one point, for a field whose value there is about `value`.
double field_error(FieldRole role, double value, const NearField& near, const Disturbance& missed,
                   const BodyScales& body) {
  const double fraction = coefficient_fraction(missed, body.has_loads);
  if (role == FieldRole::unknown) {
    const double far = missed.load > 0 ? missed.load * body.compliance(missed.width) : 0;
    return bounded_by_seen(far, std::max(value, body.largest / 3), missed) + near.unknown + fraction * body.range;
  }
  const double flux = role == FieldRole::flux       ? value
                      : role == FieldRole::gradient ? value * body.modulus
                                                    : std::sqrt(value * body.modulus);
  const double size = std::max(flux, std::sqrt(2 * body.energy * body.modulus / body.volume));
  const double far = body.leverage * missed.load * body.length / body.volume;
  const double error = bounded_by_seen(far, size, missed) + near.flux + fraction * size;
  if (role == FieldRole::power) return (2 * flux + error) * error / body.modulus;
  return role == FieldRole::flux ? error : error / body.modulus;
}

double error_of_physics_report(const ReportEntry& entry, double value, const Disturbance& missed,
                               const BodyScales& body) {
  const bool is_matrix = entry.keys.find("conductance") != nullptr || entry.keys.find("capacitance") != nullptr;
  const double arm = entry.keys.find("moment") != nullptr ? body.length : 1;
  return (is_matrix ? 0 : bounded_by_seen(arm * missed.load, std::max(value, arm * missed.seen_load / 3), missed)) +
         coefficient_fraction(missed, body.has_loads && !is_matrix) * value;
}

}  // namespace

double relative_change(const Disturbance& disturbance, const BodyScales& body) {
  const double energy = energy_of_load(disturbance, body);
  return std::min(1.0, coefficient_fraction(disturbance, false) + (energy > 0 ? energy / (body.energy + energy) : 0));
}

double error_of_answer(std::size_t index, const Disturbance& disturbance, const Equation& equation,
                       const BodyScales& body) {
  const Evidence& evidence = equation.evidence();
  const Answer& answer = evidence.answers[index];
  double value = 0;
  for (const double entry : answer.values) value = std::max(value, std::abs(entry));
  if (answer.entry == nullptr) return coefficient_fraction(disturbance, false) * value;

  const ReportEntry& entry = *answer.entry;
  const bool is_own = belongs_to(answer, equation.physics(), evidence.input);
  if (!is_own && equation.is(EquationKind::solid)) return 0;  // no other physics takes its result
  const FieldRole role = is_own ? equation.role_of(answer) : FieldRole::other;
  const bool is_energy = entry.kind == ReportKind::energy;
  if (is_energy || (role == FieldRole::power && entry.kind == ReportKind::integral))
    return (is_energy ? 1 : 2) * energy_of_load(disturbance, body) +
           coefficient_fraction(disturbance, body.has_loads) * value;
  if (is_own && role == FieldRole::other && entry.kind == ReportKind::of_physics)
    return error_of_physics_report(entry, value, disturbance, body);
  if (role == FieldRole::other) return relative_change(disturbance, body) * std::max(value, answer.error->scale);

  if (entry.kind == ReportKind::integral) {
    const double measure =
        entry.groups.empty() ? body.volume : measure_of_groups(evidence.mesh, entry.groups, evidence.mesh.dimension);
    return measure * field_error(role, value / measure, {}, disturbance, body);
  }
  if (entry.kind == ReportKind::probe && !disturbance.at_probes.empty())
    return field_error(role, value, disturbance.at_probes[index], disturbance, body);
  if (entry.kind != ReportKind::max && entry.kind != ReportKind::min)
    return field_error(role, value, {}, disturbance, body);
  const double excess = (role == FieldRole::gradient || role == FieldRole::power ? disturbance.gradient_excess : 0) +
                        (role == FieldRole::flux || role == FieldRole::power ? disturbance.flux_excess : 0);
  return field_error(role, value, disturbance.at_peak, disturbance, body) + excess * value;
}

}  // namespace lobatto
