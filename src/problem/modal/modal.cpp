#include "problem/modal/modal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "base/log.h"
#include "base/stopwatch.h"
#include "base/wording.h"
#include "operators/operator.h"
#include "operators/vector_updates.h"
#include "problem/job.h"
#include "problem/run_summary.h"

namespace lobatto {
namespace {

/// 1 or -1: what makes the largest entry positive.
double sign_of_peak(const Array<double>& shape, const Communicator& communicator) {
  std::array<double, 2> peaks{};
  for (const double entry : shape.download()) peaks = {std::max(peaks[0], entry), std::max(peaks[1], -entry)};
  communicator.reduce(std::span<double>(peaks), MPI_MAX);
  return peaks[0] >= peaks[1] ? 1 : -1;
}

void check_mode_count(const Located<int>& wanted, std::size_t found) {
  if (found == 0)
    throw input_error(wanted.place, "every unknown is held, so there are no modes",
                      "Hold less of the body, or use a finer mesh or a higher degree.");
  if (static_cast<int>(found) < wanted.value)
    log::notice(fmt::format("modes.count is {}, but this mesh and degree have only {}", wanted.value,
                            counted(static_cast<int>(found), "mode")));
}

/// The residual of a mode that lies far above the others drowns in the rounding of those, however long the search.
std::optional<Error> too_wide_a_spectrum(const Located<int>& wanted, std::span<const double> values) {
  constexpr double widest = 1e9;
  const auto lowest = std::upper_bound(values.begin(), values.end(), 0.0);
  if (lowest == values.end()) return std::nullopt;
  const auto beyond = std::upper_bound(lowest, values.end(), widest * *lowest);
  if (beyond == values.end()) return std::nullopt;
  const auto within = beyond - values.begin();
  return Error(
      ExitStatus::not_converged, wanted.place,
      fmt::format("the modes did not converge: the eigenvalue of mode {} is about {:.0e} times that of mode {}, "
                  "which is too far apart for double precision",
                  within + 1, *beyond / *lowest, lowest - values.begin() + 1),
      fmt::format("Set modes.count to {}. For the higher modes, lessen the contrast in mass or stiffness: give a "
                  "nearly massless body its true density.",
                  within));
}

bool reports_on_supports(const Case& input) {
  return std::any_of(input.reports.begin(), input.reports.end(), [](const ReportEntry& report) {
    return report.kind == ReportKind::heat_flow || report.kind == ReportKind::reaction ||
           report.kind == ReportKind::moment;
  });
}

class ModeResiduals {
 public:
  explicit ModeResiduals(const ModalProblem& problem)
      : problem_(&problem), stiffness_(problem.equations.stiffness), mass_(problem.equations.mass) {}

  std::vector<double> operator()(const Array<double>& shape, double eigenvalue) {
    Array<double> forces(shape.device(), shape.size());
    Array<double> inertia(shape.device(), shape.size());
    stiffness_.apply_to_all_rows(shape, forces);
    mass_.apply_to_all_rows(shape, inertia);
    blend(forces, -eigenvalue / problem_->mass_scale, inertia, 1 / problem_->stiffness_scale);
    return forces.download();
  }

 private:
  const ModalProblem* problem_;
  Operator<double> stiffness_;
  Operator<double> mass_;
};

void record_modes(const Job& job, const ModalProblem& problem, std::span<Array<double>> shapes) {
  std::optional<ModeResiduals> residuals;
  if (reports_on_supports(job.input)) residuals.emplace(problem);
  for (int i = 0; i < std::ssize(shapes); ++i) {
    Array<double>& shape = shapes[i];
    const double eigenvalue = job.summary.eigenvalues[i];
    const double factor = sign_of_peak(shape, job.mesh.communicator) * std::sqrt(problem.mass_scale);
    rescale(shape, factor);
    const std::vector<double> residual = residuals ? (*residuals)(shape, eigenvalue) : std::vector<double>();
    problem.record({i + 1, &shape, residual, i + 1 == std::ssize(shapes)});
  }
}

}  // namespace

void find_modes(Job& job, const ModalProblem& problem) {
  Summary& summary = job.summary;
  const Stopwatch clock;
  const double compiled_before = job.backend.compile_seconds();
  Eigenpairs pairs;
  try {
    pairs = lowest_eigenpairs(problem.equations, job.input.mode_count.value, job.input.solver);
  } catch (const BadDiagonal&) {
    problem.explain_bad_numbers();
    throw;
  }
  record_solve(summary, pairs.solve);
  summary.seconds.setup += pairs.setup_seconds - (job.backend.compile_seconds() - compiled_before);
  summary.seconds.solve += clock.seconds() - pairs.setup_seconds;
  if (!pairs.solve.converged) {
    job.failure = too_wide_a_spectrum(job.input.mode_count, pairs.values);
    return;
  }
  check_mode_count(job.input.mode_count, pairs.values.size());

  log::info("  mode        eigenvalue         frequency");
  for (const double value : pairs.values) {
    summary.eigenvalues.push_back(value * (problem.mass_scale / problem.stiffness_scale));
    summary.frequencies.push_back(std::sqrt(summary.eigenvalues.back()) / (2 * std::numbers::pi));
    log::info(fmt::format("{:6} {:17.10g} {:17.10g}", summary.eigenvalues.size(), summary.eigenvalues.back(),
                          summary.frequencies.back()));
  }
  record_modes(job, problem, pairs.vectors);
}

}  // namespace lobatto
