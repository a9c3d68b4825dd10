#include "solvers/schwarz/choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "basis/element.h"

namespace lobatto {
namespace {

/// Past the first of these distortions, Schwarz's fewer iterations outweigh their cost; past each other, one more step.
constexpr std::array<double, 3> grades{2, 4, 9};
constexpr int fewest_steps = 2;

/// The worst cells set the pace, unless they are so few that conjugate gradients pick their modes off.
constexpr double telling_share = 0.01;

constexpr int samples_a_rank = 4096;

/// Of all ranks' cells.
struct CellSurvey {
  std::array<double, grades.size()> distorted{};  ///< the share past each grade
  double thin = 0;                                ///< the share that lines would help much
  double distorted_beside_lines = 0;
  double stretch = 0;
  /// The means that a solid's steps grow with, without lines and with them.
  double bounded_stretch = 0, bounded_stretch_left = 0;
};

/// From a sample that no pattern in the cells' order can mislead. Setting lines up takes an apply for each unknown of a
/// cell, so they pay only past a thinness that grows with its nodes.
CellSurvey survey_cells(const Mesh& mesh, const CellMetrics& metrics, int degree, double thinness_a_node) {
  const lines::CellForms forms(mesh, metrics, degree);
  constexpr double bound = 16;
  std::array<double, 9> sums{};
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const int cells = mesh.blocks[block].count;
    const double thin = std::max(4.0, thinness_a_node * lagrange_element(mesh.blocks[block].shape, degree).size());
    const int stride = 1 + cells / samples_a_rank;
    for (int first = 0; first < cells; first += stride) {
      const int run = std::min(stride, cells - first);
      const lines::CellForm form = forms(block, first + static_cast<int>(run * (1 + kernels::noise(first)) / 2) % run);
      const auto past = [](double value, double limit) { return value > limit ? 1.0 : 0.0; };
      const std::array<double, 9> terms{1,
                                        past(form.distortion, grades[0]),
                                        past(form.distortion, grades[1]),
                                        past(form.distortion, grades[2]),
                                        past(form.thinness, thin),
                                        past(form.distortion_left, grades[0]),
                                        form.distortion,
                                        std::min(form.distortion, bound),
                                        std::min(form.distortion_left, bound)};
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += run * terms[i];
    }
  }
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  mesh.communicator.broadcast(sums);  // so that all ranks round alike
  const auto mean = [&](int i) { return sums[i] / sums[0]; };
  return {{mean(1), mean(2), mean(3)}, mean(4), mean(5), mean(6), mean(7), mean(8)};
}

/// What Schwarz's smoother cannot serve here; empty if there is no such thing.
std::string obstacle_in(const Mesh& mesh, const CellMetrics& metrics) {
  for (const CellBlock& block : mesh.blocks)
    if (!is_tensor(block.shape)) return fmt::format("{} cells", name_of(block.shape));
  return metrics ? "" : "this operator";
}

bool is_telling(double share) { return share >= telling_share; }

SmootherKind best_smoother(const CellSurvey& cells, bool may_be_schwarz) {
  if (!may_be_schwarz) return is_telling(cells.thin) ? SmootherKind::lines : SmootherKind::jacobi;
  // Schwarz's solves end at the next cell, which is not far enough in very thin layers.
  if (is_telling(cells.thin) && is_telling(cells.distorted.back()) && !is_telling(cells.distorted_beside_lines))
    return SmootherKind::lines;
  return is_telling(cells.distorted[0]) ? SmootherKind::schwarz : SmootherKind::jacobi;
}

}  // namespace

SmootherPlan plan_smoother(const Mesh& mesh, const CellMetrics& metrics, int degree, SmootherKind wanted) {
  const bool may_be_schwarz = obstacle_in(mesh, metrics).empty();
  const CellSurvey cells = survey_cells(mesh, metrics, degree, may_be_schwarz ? 0.25 : 0.07);
  SmootherPlan plan{.stretch = cells.stretch};
  if (degree == 1) return plan;  // nothing is smoothed
  const SmootherKind kind = wanted == SmootherKind::automatic ? best_smoother(cells, may_be_schwarz) : wanted;
  if (kind == SmootherKind::schwarz && may_be_schwarz) {
    plan.schwarz_steps =
        fewest_steps + static_cast<int>(std::count_if(cells.distorted.begin() + 1, cells.distorted.end(), is_telling));
    plan.description = fmt::format("Schwarz, {} steps; {:.0f}% of the cells are stretched, sheared or anisotropic",
                                   plan.schwarz_steps, 100 * cells.distorted[0]);
  } else if (kind == SmootherKind::lines) {
    plan.has_lines = true;
    plan.relief = steps_for_stretch(cells.bounded_stretch_left) / steps_for_stretch(cells.bounded_stretch);
    plan.description = fmt::format("lines; {:.0f}% of the cells are thin", 100 * cells.thin);
  }
  return plan;
}

SmootherChoice choose_smoother(const Form& form, SmootherKind wanted) {
  const Space& space = form.test->space();
  const Mesh& mesh = *space.mesh;
  SmootherChoice choice{plan_smoother(mesh, form.metrics, space.degree, wanted)};
  if (wanted == SmootherKind::schwarz && !choice.is_schwarz() && space.degree > 1)
    form.test->backend().record_fallback(
        fmt::format("the Schwarz smoother cannot serve {}, so Jacobi's is used", obstacle_in(mesh, form.metrics)));
  if (choice.has_lines())
    choice.thin_cells = std::make_shared<const lines::ThinCells>(
        lines::find_thin_cells(mesh, lines::CellForms(mesh, form.metrics, space.degree)));
  return choice;
}

}  // namespace lobatto
