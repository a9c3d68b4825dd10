#include "run/accuracy/verdict.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/election.h"
#include "base/log.h"
#include "base/suggest.h"
#include "mesh/geometry/geometry.h"
#include "model/sampling/describe.h"
#include "results/digits.h"
#include "run/accuracy/extrapolation.h"

namespace lobatto {
namespace {

/// With a relative error over this, even the first digit is in doubt.
constexpr double no_correct_digit = 0.5;

constexpr const char* remedy_for_fit =
    "If the points are few or scattered, give fit.smoothing a value or use a coarser mesh; if not, use a finer one.";

/// The centre of the cell with the largest share, if any has one. Collective.
std::optional<Point> place_of_largest(const CellNumbers& shares, const Mesh& mesh) {
  double largest = 0;
  std::vector<double> centre(3);
  for (std::size_t index = 0; index < shares.size(); ++index) {
    const auto cell = std::ranges::max_element(shares[index]);
    if (cell == shares[index].end() || *cell <= largest) continue;
    largest = *cell;
    const CellBlock& block = mesh.blocks[index];
    const GeometryMap map(block.shape, block.order, std::vector<Point>{reference_centre(block.shape)});
    std::ranges::copy(map.position(block.coordinates_of(static_cast<int>(cell - shares[index].begin())), 0),
                      centre.begin());
  }
  const int rank = rank_with_least(mesh.communicator, largest > 0, std::array{-largest});
  if (rank < 0) return std::nullopt;
  mesh.communicator.broadcast(centre, rank);
  return Point{centre[0], centre[1], centre[2]};
}

void mention_singularities(std::span<const Answer> answers) {
  for (const Answer& answer : answers)
    if (const std::optional<Singularity>& singular = answer.error->singularity; singular && !singular->cause.empty())
      log::notice(fmt::format("{} is singular: {} at ({:.4g}). {}", answer.name, singular->cause,
                              fmt::join(singular->at, ", "), singular->remedy));
}

void mention_missing_estimates(std::span<const Answer> answers, const Case& input) {
  std::vector<std::string> names;
  for (const Answer& answer : answers)
    if (!answer.error->exists() && !answer.error->singularity && std::ranges::count(names, answer.name) == 0)
      names.push_back(answer.name);
  if (names.empty()) return;
  if (input.accuracy.estimation == Estimation::none) return log::line("accuracy", "the errors have not been estimated");
  log::line("accuracy", fmt::format("there is no estimate of the error of {}{}", listed(names),
                                    input.accuracy.estimation == Estimation::thorough
                                        ? ", since a finer solve has failed"
                                        : "; `estimate: thorough` solves again for one"));
}

}  // namespace

std::string text_of(const Answer& answer) {
  return text_with_errors(answer.values, answer.error->total(), answer.values.size() > 1);
}

std::string remedy_for(const Answer& answer, const Mesh& mesh) {
  const ErrorEstimate& error = *answer.error;
  const std::optional<Point> place = error.cells ? place_of_largest(*error.cells, mesh) : std::nullopt;
  const std::string where = place ? " around " + describe_point(mesh, *place) : "";
  constexpr const char* refine = "Refine it there, or set `accuracy: 0.01` and the run will.";
  switch (follows_kinks(answer.values, error) ? ErrorSource::facets : error.largest_source()) {
    case ErrorSource::space: return fmt::format("The mesh is too coarse{}. {}", where, refine);
    case ErrorSource::data: return fmt::format("The mesh is too coarse for a formula or a load{}. {}", where, refine);
    case ErrorSource::steps:
      return "The steps are too long. Lower time.step or time.tolerance, or take more load steps.";
    case ErrorSource::facets:
      return "The mesh is too coarse for its curved walls, which refining its cells does not mend. Mesh the part with "
             "curved cells (gmsh -order 2) or with more of them, or name its geometry in mesh.file.";
    case ErrorSource::earlier_stages: return "An earlier stage is too coarse. Raise its degree, or set `accuracy`.";
    case ErrorSource::solver: break;
  }
  return "Lower solver.rtol.";
}

bool lacks_correct_digit(Summary& summary, const Case& input) {
  return std::ranges::any_of(answers_of(summary, input),
                             [](const Answer& answer) { return relative_error(answer) > no_correct_digit; });
}

std::optional<Error> judge_answers(Summary& summary, const Case& input, const Mesh& mesh) {
  const std::vector<Answer> answers = answers_of(summary, input);
  std::vector<Answer> all = listed_answers_of(summary, input);
  all.insert(all.begin(), answers.begin(), answers.end());
  mention_singularities(all);
  mention_missing_estimates(all, input);
  if (answers.empty() || input.accuracy.wanted) return std::nullopt;  // the passes judge those

  const Answer worst = std::ranges::max(answers, {}, [](const Answer& answer) { return relative_error(answer); });
  const bool has_digit = relative_error(worst) <= no_correct_digit;
  if (has_digit && (!input.accuracy.chooses_degree || relative_error(worst) <= default_accuracy)) return std::nullopt;
  const std::string remedy = input.analysis == Analysis::fit ? remedy_for_fit : remedy_for(worst, mesh);
  const std::string cause =
      fmt::format("{} {} at degree {}: it is {}", worst.name, has_digit ? "is not within 1%" : "has no correct digit",
                  summary.degree, text_of(worst));
  if (has_digit) {
    log::line("accuracy", fmt::format("{}. {}", cause, remedy));
  } else if (!input.accuracy.chooses_degree) {
    log::notice(fmt::format("{}. {}", cause, remedy));
  } else {
    summary.status = RunStatus::inaccurate;
    return Error(ExitStatus::not_converged, worst.entry != nullptr ? worst.entry->place : input.mode_count.place, cause,
                 remedy);
  }
  return std::nullopt;
}

}  // namespace lobatto
