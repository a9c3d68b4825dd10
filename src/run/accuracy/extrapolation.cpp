#include "run/accuracy/extrapolation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "basis/element.h"
#include "estimate/space/reported_field.h"
#include "run/accuracy/compared_answers.h"

namespace lobatto {
namespace {

/// The slowest convergence that is allowed for is that at a crack, where errors fall as 1 / degree^2. This is the error
/// that is then left at `degree`, over the change from the degree below.
double slowest_tail(int degree) { return 1 / (std::pow(degree / (degree - 1.0), 2) - 1); }

double quick_error(const ErrorEstimate& error, std::size_t entry) {
  return error.exists() && std::isfinite(error[ErrorSource::space][entry]) ? error[ErrorSource::space][entry] : 0;
}

/// Two degrees may agree by chance, or by a symmetry, so one change alone leaves this share of the quick estimate.
constexpr double share_against_chance = 1.0 / 8;

/// That share of the quick estimate; but no chance makes two degrees agree to the solver's tolerance.
double least_error(const ComparedAnswer& answer, std::size_t entry, const Case& input, double share) {
  const double size = std::max(std::abs(answer.values[entry]), answer.error->scale);
  const bool is_exact = answer.changes.front()[entry] <= input.solver.rtol * size;
  return is_exact ? 0 : quick_error(*answer.error, entry) * share;
}

double share_kept(const ComparedAnswer& answer, const ErrorList& hidden, double usual) {
  return std::ranges::count(hidden, answer.error) > 0 ? 1 : usual;
}

/// Whether no more than two of its cell's vertices have a share in it. Collective.
bool lies_on_edge(const Location& place, const Mesh& mesh) {
  if (place.rank != mesh.communicator.rank()) return mesh.communicator.any(false);
  const Tabulation shares = lagrange_element(mesh.blocks[place.block].shape, 1).tabulate({&place.reference, 1});
  return mesh.communicator.any(std::ranges::count_if(shares.values, [](double share) { return share > 0.02; }) <= 2);
}

/// Sets the part `space` to error_of(entry).
template <class ErrorOf>
void set_space_error(const ComparedAnswer& answer, const ErrorOf& error_of) {
  std::vector<double> part(answer.values.size());
  for (std::size_t entry = 0; entry < part.size(); ++entry) part[entry] = error_of(entry);
  replace_space_error(*answer.error, std::move(part));
}

/// The rest of the geometric series that the last two changes begin, with a margin.
double tail_of_changes(const ComparedAnswer& answer, std::size_t entry) {
  const double last = answer.changes[0][entry];
  if (answer.changes.size() == 1) return 1.5 * last;
  const double before = std::abs(answer.changes[1][entry] - last);
  const double ratio = last < 0.8 * before ? std::max(last / before, 0.1) : 0.8;
  return 2 * std::max(last, 0.02 * before) * ratio / (1 - ratio);
}

/// The error in `other` of the answer that has this one in `own`.
const ErrorEstimate& error_in(const Summary& other, const Summary& own, const ErrorEstimate* error) {
  for (std::size_t i = 0; i < own.reports.size(); ++i)
    if (&own.reports[i].error == error) return other.reports[i].error;
  return other.eigenvalue_errors.at(error - own.eigenvalue_errors.data());
}

Summary answers_in(const AdaptationPass& pass) {
  Summary summary;
  summary.reports = pass.reports;
  summary.eigenvalues = pass.eigenvalues;
  summary.eigenvalue_errors = pass.eigenvalue_errors;
  summary.eigenvalue_errors.resize(pass.eigenvalues.size());
  return summary;
}

}  // namespace

ErrorList errors_hidden_from_degrees(Summary& summary, const Case& input, const Mesh& mesh) {
  ErrorList hidden;
  if ((mesh.dimension < 3 && !mesh.is_axisymmetric) || entries_of(input.document, "points").empty()) return hidden;
  for (const Answer& answer : answers_of(summary, input)) {
    if (answer.entry == nullptr) continue;
    const std::span<const double> at = answer.place();
    if (!at.empty() && lies_on_edge(locate_for(*answer.entry, mesh, at), mesh)) hidden.push_back(answer.error);
  }
  return hidden;
}

bool follows_kinks(std::span<const double> values, const ErrorEstimate& error) {
  if (!error.exists() || error[ErrorSource::facets].empty()) return false;
  double size = error.scale;
  for (const double value : values) size = std::max(size, std::abs(value));
  return std::ranges::max(error[ErrorSource::facets]) >
         std::max(0.04 * size, std::ranges::max(error[ErrorSource::space]) / 3);
}

void estimate_from_higher_degrees(Summary& summary, std::span<const Summary> higher, const Summary* refined,
                                  const Case& input, const ErrorList& hidden) {
  const double tail = slowest_tail(input.degree.value + static_cast<int>(higher.size()));
  std::vector others(higher.begin(), higher.end());
  if (refined) others.push_back(*refined);
  for (const ComparedAnswer& answer : compare_answers(summary, others, input)) {
    if (follows_kinks(answer.values, *answer.error)) continue;
    const double share = refined ? 0 : share_kept(answer, hidden, higher.size() == 1 ? share_against_chance : 0);
    set_space_error(answer, [&](std::size_t entry) {
      const double first = answer.changes.front()[entry], last = answer.changes[higher.size() - 1][entry];
      const double by_degrees = higher.size() == 1
                                    ? (1 + std::max(tail, 1.0)) * first
                                    : std::max(1.4 * std::max(first, last), last + tail * std::abs(last - first));
      const double by_cells = refined ? 2 * answer.changes.back()[entry] : 0;
      return std::max({by_degrees, by_cells, least_error(answer, entry, input, share)});
    });
    answer.error->is_from_finer_solve = true;
  }
}

void estimate_from_lower_degrees(Summary& summary, std::span<const Summary> lower, const Case& input,
                                 const ErrorList& hidden) {
  for (const ComparedAnswer& answer : compare_answers(summary, lower, input)) {
    const double share = share_kept(answer, hidden, share_against_chance);
    set_space_error(answer, [&](std::size_t entry) {
      return std::max(tail_of_changes(answer, entry), least_error(answer, entry, input, share));
    });
    answer.error->is_from_finer_solve = true;
  }
}

bool estimate_fit(Summary& summary, const Summary& lower, const Summary& higher, const Case& input) {
  double gain = 0;  // of the higher degree, summed over the answers
  for (const ComparedAnswer& answer : compare_answers(summary, std::vector{lower, higher}, input)) {
    set_space_error(answer, [&](std::size_t entry) {
      const double down = answer.changes[0][entry], up = answer.changes[1][entry];
      if (up + down > input.solver.rtol * std::abs(answer.values[entry])) gain += (down - up) / (down + up);
      return 2 * std::min(down, up);
    });
    answer.error->is_from_finer_solve = true;
  }
  return gain > 0;
}

void correct_by_earlier_passes(Summary& summary, const Case& input, const Mesh& mesh) {
  std::vector<Summary> lower;
  for (auto pass = summary.adaptation.rbegin(); pass != summary.adaptation.rend() && lower.size() < 2; ++pass) {
    if (pass->cells != summary.mesh.cells || pass->degree != summary.degree - 1 - std::ssize(lower)) break;
    lower.push_back(answers_in(*pass));
  }
  if (lower.empty()) return;
  const ErrorList hidden = errors_hidden_from_degrees(summary, input, mesh);
  for (const ComparedAnswer& answer : compare_answers(summary, lower, input)) {
    if (answer.error->is_from_finer_solve || answer.error->singularity) continue;
    const double share = share_kept(answer, hidden, 2 * share_against_chance);
    const ErrorEstimate& before = error_in(lower.front(), summary, answer.error);
    set_space_error(answer, [&](std::size_t entry) {
      if (!answer.error->exists()) return tail_of_changes(answer, entry);
      const double quick = quick_error(*answer.error, entry), change = answer.changes[0][entry];
      // The change has been about the error of the last pass. If the estimate of that was too small, so is this one.
      const double least = change * quick / std::max({quick_error(before, entry), quick, 1e-300});
      const double most = std::max(2 * slowest_tail(summary.degree) * change, share * quick);
      return std::max(least, std::min(quick, most));
    });
  }
}

}  // namespace lobatto
