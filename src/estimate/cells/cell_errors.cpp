#include "estimate/cells/cell_errors.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "base/large_vector.h"
#include "estimate/cells/cell_indicator.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/batch_loops.h"

namespace lobatto {
namespace {

/// The least and the greatest of some vectors' components.
struct Extent {
  Point lowest{HUGE_VAL, HUGE_VAL, HUGE_VAL}, highest{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const double* vector, int components = 3) {
    for (int i = 0; i < components; ++i) {
      lowest[i] = std::min(lowest[i], vector[i]);
      highest[i] = std::max(highest[i], vector[i]);
    }
  }
  void add(const Extent& other) {
    for (int i = 0; i < 3; ++i) {
      lowest[i] = std::min(lowest[i], other.lowest[i]);
      highest[i] = std::max(highest[i], other.highest[i]);
    }
  }
  /// Components that no rank has become 0.
  void combine_ranks(const Communicator& communicator) {
    communicator.reduce(std::span<double>(lowest), MPI_MIN);
    communicator.reduce(std::span<double>(highest), MPI_MAX);
    for (int i = 0; i < 3; ++i)
      if (lowest[i] > highest[i]) lowest[i] = highest[i] = 0;
  }
};

Extent extent_of_values(const Solution& solution) {
  constexpr std::int64_t grain = 1 << 16;
  const std::int64_t count = solution.edges ? 0 : solution.space->count;
  std::vector<Extent> parts(range_count(count, grain));
  for_each_range(count, grain, [&](std::int64_t begin, std::int64_t end) {
    Extent part;
    for (std::int64_t node = begin; node < end; ++node)
      part.add(&solution.values[node * solution.components], solution.components);
    parts[begin / grain] = part;
  });
  Extent whole;
  for (const Extent& part : parts) whole.add(part);
  whole.combine_ranks(solution.space->mesh->communicator);
  return whole;
}

struct SurveyTotals {
  double volume = 0;
  Products<double> solution, errors;  ///< integrals; the flux and the gradient of `errors` are those at the corners
  Extent places;

  void add(const SurveyTotals& other) {
    volume += other.volume;
    solution.add(1, other.solution);
    errors.add(1, other.errors);
    places.add(other.places);
  }
};

class BlockSurvey {
 public:
  BlockSurvey(const Field& flux, const Solution& solution, int block)
      : plan_(flux, solution, block),
        block_(&solution.space->mesh->blocks[block]),
        per_cell_(static_cast<std::size_t>(plan_.layout.axes) * plan_.layout.size()),
        measures_(unfilled_vector<OwnMeasures>(block_->count)),
        axes_(unfilled_vector<double>(block_->count * per_cell_)) {}

  int sample_size() const { return plan_.flux->components + plan_.layout.sample_size(); }
  int residual_size() const { return plan_.layout.residuals / 2; }

  /// Goes through the cells in rounds, so that their samples take little memory.
  void survey(std::span<const std::int32_t> nodes, std::size_t sample_size, VertexScatter& scatter) {
    const std::int64_t grain = cells_per_task(4 * plan_.modes.element().nodes().size());
    const std::size_t corners = plan_.corners.size();
    constexpr std::size_t numbers_per_thread = 1 << 16;  // they stay in its cache
    const auto tasks = std::max<std::int64_t>(4, numbers_per_thread / (grain * corners * sample_size));
    const std::int64_t round = std::min<std::int64_t>(block_->count, grain * (tasks * (thread_count() - 1) + 1));
    std::vector<double> samples = unfilled_vector<double>(round * corners * sample_size);
    tbb::enumerable_thread_specific<CellSurvey> surveys([this] { return CellSurvey(plan_); });
    for (std::int64_t start = 0; start < block_->count; start += round) {
      const std::int64_t count = std::min(round, block_->count - start);
      for_each_range(count, grain, [&](std::int64_t begin, std::int64_t end) {
        CellSurvey& survey = surveys.local();
        for (std::int64_t i = begin; i < end; i += lane_count)
          survey(consecutive(start + i, end - i), {&measures_[start + i], axes_.data() + (start + i) * per_cell_,
                                                   &samples[i * corners * sample_size], sample_size});
      });
      scatter.add(nodes.subspan(start * corners, count * corners), samples.data());
    }
  }

  std::vector<CellError> conclude(const std::int32_t* nodes, const VertexScatter& scatter, SurveyTotals& totals) {
    constexpr std::int64_t grain = 1024;
    const CellIndicator indicator(plan_, scatter);
    std::vector<CellError> errors = unfilled_vector<CellError>(block_->count);
    std::vector<SurveyTotals> parts(range_count(block_->count, grain));
    for_each_range(block_->count, grain, [&](std::int64_t begin, std::int64_t end) {
      SurveyTotals part;
      double error = 0;
      for (std::int64_t cell = begin; cell < end; ++cell) {
        const OwnMeasures& own = measures_[cell];
        errors[cell] =
            indicator(own, axes_.data() + cell * per_cell_, nodes + cell * plan_.corners.size(), part.errors);
        error += errors[cell].error;
        part.volume += own.volume;
        part.solution.add(own.volume, {own.energy, own.flux_square, own.gradient_square});
        const std::span<const Point> places = block_->coordinates_of(static_cast<int>(cell));
        part.places.add(places.front().data());
        part.places.add(places.back().data());
      }
      part.errors.energy = error;
      parts[begin / grain] = part;
    });
    for (const SurveyTotals& part : parts) totals.add(part);
    return errors;
  }

 private:
  static LaneCells consecutive(std::int64_t first, std::int64_t count) {
    std::array<int, lane_count> cells{};
    std::iota(cells.begin(), cells.end(), static_cast<int>(first));
    return LaneCells(std::span<const int>(cells).first(std::min<std::int64_t>(count, lane_count)));
  }

  SurveyPlan plan_;
  const CellBlock* block_;
  std::size_t per_cell_;  ///< of `axes_`
  std::vector<OwnMeasures> measures_;
  std::vector<double> axes_;
};

void set_totals(SurveyTotals totals, const Solution& solution, CellErrors& errors) {
  const Communicator& communicator = solution.space->mesh->communicator;
  std::array sums{totals.volume,        totals.solution.energy, totals.solution.flux,  totals.solution.gradient,
                  totals.errors.energy, totals.errors.flux,     totals.errors.gradient};
  communicator.reduce(std::span<double>(sums), MPI_SUM);
  const auto [volume, energy, flux, gradient, error, flux_error, gradient_error] = sums;
  totals.places.combine_ranks(communicator);
  const auto [lowest, highest] = extent_of_values(solution);
  errors.volume = volume;
  errors.energy = energy;
  errors.error = error;
  errors.diameter = length_of(difference(totals.places.highest, totals.places.lowest));
  errors.lowest = lowest;
  errors.highest = highest;

  // The errors obey the material's law even where the solution does not, as under a thermal strain.
  const double modulus = gradient_error > 0 ? std::sqrt(flux_error) / std::sqrt(gradient_error) : 0;
  const double slope = std::max(length_of(lowest), length_of(highest)) / errors.diameter;
  const double gradient_scale = std::max(std::sqrt(gradient / volume), 1e-3 * slope);
  errors.flux_scale = std::max(std::sqrt(flux / volume), 0.1 * modulus * gradient_scale);
  errors.energy_scale = std::max(energy, 0.01 * modulus * gradient_scale * gradient_scale * volume);
  // A body may move with no stress, or be stressed with no strain. Its energy is then noise, like its error.
  const double least_energy = 1e-12 * modulus * slope * slope * volume + (modulus > 0 ? 1e-6 * flux / modulus : 0);
  errors.relative_error = error > 0 ? error / std::max({energy, error, least_energy}) : error;
}

}  // namespace

CellErrors measure_cell_errors(const Space& vertices, const Observables& observables, const Solution& solution) {
  const Mesh& mesh = *solution.space->mesh;
  const Field& flux = observables.flux.value();
  std::deque<BlockSurvey> blocks;
  int sample_size = 0;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    sample_size = std::max(sample_size, blocks.emplace_back(flux, solution, block).sample_size());
  VertexScatter scatter(vertices, flux.components / 2, blocks.front().residual_size(), sample_size);
  mesh.communicator.together([&] {
    for (std::size_t block = 0; block < blocks.size(); ++block)
      blocks[block].survey(vertices.cell_nodes[block], sample_size, scatter);
  });
  scatter.combine_ranks();

  CellErrors errors;
  SurveyTotals totals;
  for (std::size_t block = 0; block < blocks.size(); ++block)
    errors.cells.push_back(blocks[block].conclude(vertices.cell_nodes[block].data(), scatter, totals));
  set_totals(totals, solution, errors);
  return errors;
}

}  // namespace lobatto
