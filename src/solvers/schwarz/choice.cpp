#include "solvers/schwarz/choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/log.h"
#include "basis/dense.h"

namespace lobatto {
namespace {

/// Past the first of these distortions, Schwarz's fewer iterations outweigh their cost; past each other, one more step.
constexpr std::array<double, 3> grades{2, 4, 9};
constexpr int fewest_steps = 2;

/// The worst cells set the pace, unless they are so few that conjugate gradients pick their modes off.
constexpr double telling_share = 0.01;

constexpr int samples_a_rank = 4096;

/// sqrt(trace G trace G⁻¹) / dimension: 1 for a cube, and about half the aspect ratio for a long or flat box. Reaction
/// evens the directions out.
double distortion_of(const CellMetric& metric, int dimension, int degree) {
  const double wave_number = std::numbers::pi * degree / 2;
  std::vector<dense::Row> tensor;
  for (int d = 0; d < dimension; ++d) {
    tensor.emplace_back(metric.tensor[d].begin(), metric.tensor[d].begin() + dimension);
    tensor[d][d] += metric.reaction / (wave_number * wave_number);
  }
  const auto trace = [&](const std::vector<dense::Row>& matrix) {
    double sum = 0;
    for (int d = 0; d < dimension; ++d) sum += matrix[d][d];
    return sum;
  };
  return std::sqrt(trace(tensor) * trace(dense::inverse(tensor))) / dimension;
}

/// Of all ranks' cells, those past each grade; from a sample that no pattern in their order can mislead.
std::array<double, grades.size()> distorted_shares(const Mesh& mesh, const CellMetrics& metrics, int degree) {
  std::array<double, grades.size()> shares{};
  double total = 0;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const int cells = mesh.blocks[block].count;
    const int stride = 1 + cells / samples_a_rank;
    for (int first = 0; first < cells; first += stride) {
      const int run = std::min(stride, cells - first);
      const int cell = first + static_cast<int>(run * (1 + kernels::noise(first)) / 2) % run;
      const double distortion = distortion_of(metrics(block, cell), mesh.dimension, degree);
      for (std::size_t i = 0; i < grades.size(); ++i) shares[i] += distortion > grades[i] ? run : 0;
    }
    total += cells;
  }
  mesh.communicator.reduce(std::span<double>(shares), MPI_SUM);  // of whole numbers, so it is exact
  total = mesh.communicator.sum(total);
  for (double& share : shares) share /= total;
  return shares;
}

/// What Schwarz's smoother cannot serve here; empty if there is no such thing.
std::string obstacle_in(const Form& form) {
  for (const CellBlock& block : form.test->space().mesh->blocks)
    if (!is_tensor(block.shape)) return fmt::format("{} cells", name_of(block.shape));
  return form.metrics ? "" : "this operator";
}

SmootherChoice jacobi() {
  log::info("smoother Jacobi");
  return {};
}

}  // namespace

bool is_distorted(const Mesh& mesh, const CellMetrics& metrics, int degree) {
  return distorted_shares(mesh, metrics, degree)[0] >= telling_share;
}

SmootherChoice choose_smoother(const Form& form, SmootherKind wanted) {
  if (form.test->space().degree == 1) return {};  // nothing is smoothed
  if (wanted == SmootherKind::jacobi) return jacobi();
  if (const std::string obstacle = obstacle_in(form); !obstacle.empty()) {
    if (wanted == SmootherKind::schwarz)
      form.test->backend().record_fallback(
          fmt::format("the Schwarz smoother cannot serve {}, so Jacobi's is used", obstacle));
    return jacobi();
  }

  const auto shares = distorted_shares(*form.test->space().mesh, form.metrics, form.test->space().degree);
  const auto is_telling = [](double share) { return share >= telling_share; };
  if (wanted == SmootherKind::automatic && !is_telling(shares[0])) return jacobi();
  const int steps = fewest_steps + static_cast<int>(std::count_if(shares.begin() + 1, shares.end(), is_telling));
  log::info(fmt::format("smoother Schwarz, {} steps; {:.0f}% of the cells are stretched, sheared or anisotropic", steps,
                        100 * shares[0]));
  return {steps};
}

}  // namespace lobatto
