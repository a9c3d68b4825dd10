#include "run/adapt/marking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "estimate/cells/cell_errors.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

/// What a pass aims at, as a fraction of the error that is allowed. Another pass costs more than a few more cells.
constexpr double aim = 0.35;

/// The error beside a singular point or edge falls by about this power of 2 with each halving: 1 at a crack, and 4/3 at
/// a square inner corner.
constexpr double rate_at_singularity = 1.2;

/// An error that has no bound still has its place.
constexpr double most_need = 1e12;

double sum_of(const CellNumbers& shares, const Communicator& communicator) {
  double sum = 0;
  for (const std::vector<double>& block : shares)
    for (const double share : block) sum += std::isfinite(share) ? std::abs(share) : 0;
  return communicator.sum(sum);
}

/// Adds the shares, scaled to this sum. False if there are none.
bool add_scaled(const CellNumbers* shares, double weight, CellNumbers& totals, const Communicator& communicator) {
  const double sum = shares != nullptr ? sum_of(*shares, communicator) : 0;
  if (!std::isnormal(sum)) return false;
  for (std::size_t block = 0; block < shares->size(); ++block)
    for (std::size_t cell = 0; cell < (*shares)[block].size(); ++cell)
      if (const double share = (*shares)[block][cell]; std::isfinite(share))
        totals[block][cell] += weight * (std::abs(share) / sum);
  return true;
}

/// A goal's error arises in its own stage's cells, and in those of the stages that it inherits from.
bool add_goal(const Goal& goal, double need, std::deque<StageRun>& stages, CellNumbers& totals) {
  const Communicator& communicator = stages.front().mesh().communicator;
  const double inherited = goal.miss(ErrorSource::earlier_stages);
  const double all = inherited + goal.miss(ErrorSource::space) + goal.miss(ErrorSource::data);
  const double share_inherited = std::isnormal(inherited / all) ? inherited / all : 0;
  // A report that is derived from those of earlier stages has their cells as its own.
  const bool is_derived = goal.answer.entry != nullptr && goal.answer.entry->kind == ReportKind::value;
  bool has_place =
      add_scaled(goal.answer.error->cells.get(), need * (is_derived ? 1 : 1 - share_inherited), totals, communicator);
  if (is_derived || share_inherited == 0) return has_place;

  double wholes = 0;
  const auto whole_of = [&](std::size_t stage) {
    const ErrorEstimate& whole = stages[stage].whole_error();
    return stages[stage].purpose().needs_whole && whole.exists() ? whole.total().front() : 0;
  };
  for (std::size_t stage = 0; stage < goal.stage; ++stage) wholes += whole_of(stage);
  for (std::size_t stage = 0; stage < goal.stage; ++stage)
    if (const double part = whole_of(stage) / wholes; std::isnormal(part))
      has_place |=
          add_scaled(stages[stage].whole_error().cells.get(), need * share_inherited * part, totals, communicator);
  return has_place;
}

/// Each cell is judged by the solution, or the mode, that has the largest error there for its energy.
CellTable rough_cells(std::deque<StageRun>& stages) {
  constexpr double slow_decay = 0.18;
  CellTable is_rough;
  for (const CellBlock& block : stages.front().mesh().blocks) is_rough.emplace_back(block.count);
  std::vector<const CellErrors*> solutions;
  for (StageRun& run : stages)
    for (const auto& errors : run.handover().cell_errors)
      if (errors->energy > 0) solutions.push_back(errors.get());
  if (solutions.empty()) return is_rough;
  for (std::size_t block = 0; block < is_rough.size(); ++block)
    for (std::size_t cell = 0; cell < is_rough[block].size(); ++cell) {
      const auto error_of = [&](const CellErrors* of) { return of->cells[block][cell].error / of->energy; };
      is_rough[block][cell] = std::ranges::max(solutions, {}, error_of)->cells[block][cell].decay > slow_decay;
    }
  return is_rough;
}

}  // namespace

std::optional<ErrorMap> ErrorMap::of(std::span<const OpenGoal> goals, std::deque<StageRun>& stages) {
  const Mesh& mesh = stages.front().mesh();
  CellNumbers shares;
  for (const CellBlock& block : mesh.blocks) shares.emplace_back(block.count);
  double worst = 0;
  int degree = stages.back().input().degree.value;
  for (const OpenGoal& open : goals) {
    if (open.need <= aim) continue;
    const double need = std::min(open.need, most_need);
    // Each goal has its own scale, so the largest of their shares counts, and not the sum.
    CellNumbers own;
    for (const CellBlock& block : mesh.blocks) own.emplace_back(block.count);
    if (!add_goal(*open.goal, need, stages, own) && need > 1) return std::nullopt;
    for (std::size_t block = 0; block < own.size(); ++block)
      std::ranges::transform(shares[block], own[block], shares[block].begin(),
                             [](double a, double b) { return std::max(a, b); });
    if (need > worst) degree = stages[open.goal->stage].input().degree.value;
    worst = std::max(worst, need);
  }
  const double total = sum_of(shares, mesh.communicator);
  if (!std::isnormal(total)) return std::nullopt;
  return ErrorMap(mesh, degree, std::move(shares), total, rough_cells(stages));
}

ErrorMap::ErrorMap(const Mesh& mesh, int degree, CellNumbers shares, double total, CellTable is_rough)
    : mesh_(&mesh),
      degree_(degree),
      shares_(std::move(shares)),
      total_(total),
      foci_(find_foci(mesh, shares_)),
      is_rough_(std::move(is_rough)) {
  for (std::size_t block = 0; block < shares_.size(); ++block)
    for (std::size_t cell = 0; cell < shares_[block].size(); ++cell)
      if (is_rough_[block][cell] != 0) rough_error_ += shares_[block][cell];
  rough_error_ = mesh.communicator.sum(rough_error_);
}

// A histogram takes the place of a sort over all ranks. It also keeps cells with equal shares together, so a symmetric
// mesh stays symmetric.
template <class IsWanted>
ErrorMap::Bulk ErrorMap::bulk(double fraction, const IsWanted& is_wanted) const {
  constexpr int bins = 256, bins_per_octave = 4;
  const auto for_each_wanted = [&](const auto& visit) {
    for (std::size_t block = 0; block < shares_.size(); ++block)
      for (std::size_t cell = 0; cell < shares_[block].size(); ++cell)
        if (shares_[block][cell] > 0 && is_wanted(is_rough_[block][cell] != 0)) visit(shares_[block][cell]);
  };
  double top = 0;
  for_each_wanted([&](double share) { top = std::max(top, share); });
  top = 1.07 * mesh_->communicator.max(top);  // the largest lies well inside the first bin
  std::array<double, 2 * std::size_t{bins}> sums_and_counts{};
  for_each_wanted([&](double share) {
    const int bin = static_cast<int>(std::min(bins_per_octave * std::log2(top / share), bins - 1.0));
    sums_and_counts[bin] += share;
    ++sums_and_counts[bins + bin];
  });
  mesh_->communicator.reduce(std::span<double>(sums_and_counts), MPI_SUM);

  double left = fraction * std::accumulate(sums_and_counts.begin(), sums_and_counts.begin() + bins, 0.0);
  Bulk found{.least = std::numeric_limits<double>::infinity()};
  for (int bin = 0; bin < bins && left > 0; ++bin) {
    left -= sums_and_counts[bin];
    found = {top * std::exp2(-(bin + 1.0) / bins_per_octave), found.cells + sums_and_counts[bins + bin]};
  }
  return found;
}

double ErrorMap::smooth_spread() const {
  return bulk(0.5, [](bool is_rough) { return !is_rough; }).cells / static_cast<double>(global_cell_count(*mesh_));
}

GradedMarks ErrorMap::mark(Among among, int restraint) const {
  const auto is_wanted = [&](bool is_rough) { return is_rough || among == Among::all; };
  const double error = among == Among::all ? total_ : rough_error_;
  const Bulk marked =
      bulk(std::clamp(1 - aim / error, 0.5, 0.9) * std::pow(0.7, std::max(restraint - 1, 0)), is_wanted);
  const double target = aim / std::max(marked.cells, 1.0);
  const int dimension = mesh_->dimension;
  // In 3D each halving doubles the cells along an edge, and a low degree cannot tell a fillet from a corner.
  const int most_graded = std::max((dimension < 3 ? 5 : std::min(degree_ - 1, 3)) - restraint, 1);

  GradedMarks marks{{}, foci_};
  for (int block = 0; block < std::ssize(shares_); ++block) {
    std::vector<int>& halvings = marks.halvings.emplace_back(shares_[block].size());
    for (int cell = 0; cell < std::ssize(halvings); ++cell) {
      const bool is_rough = is_rough_[block][cell] != 0;
      if (!is_wanted(is_rough) || shares_[block][cell] < marked.least) continue;
      const double octaves = std::log2(shares_[block][cell] / target);
      const bool is_graded = is_rough && has_focus(foci_, *mesh_, block, cell);
      const int needed = static_cast<int>(std::ceil(octaves / rate_at_singularity));
      halvings[cell] = std::clamp(needed, 1, is_graded ? most_graded : 1);
    }
  }
  return marks;
}

}  // namespace lobatto
