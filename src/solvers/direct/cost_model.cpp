#include "solvers/direct/cost_model.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <utility>

#include "basis/element.h"
#include "solvers/direct/cholesky.h"
#include "solvers/krylov/gmres_steps.h"

namespace lobatto {
namespace {

/// Seconds for a launch, and for each unknown.
struct Rate {
  double start, each;

  double operator()(double unknowns) const { return start + each * unknowns; }
};

struct Rates {
  Rate apply;  ///< with a smoother's step
  Rate algebraic_set_up;
  Rate algebraic_cycle;
};

// For a scalar field and for a solid.
constexpr Rates core_rates[] = {{{2e-6, 8e-9}, {2e-3, 3e-6}, {0, 150e-9}}, {{2e-6, 12e-9}, {2e-3, 6e-6}, {0, 450e-9}}};
constexpr Rates gpu_rates[] = {{{15e-6, 7e-11}, {0.02, 1e-7}, {1e-4, 5e-10}},
                               {{15e-6, 1e-10}, {0.03, 2e-7}, {2e-4, 15e-10}}};

const Rates& rates_for(const ProblemCounts& counts) {
  return (counts.on_gpu ? gpu_rates : core_rates)[counts.is_solid ? 1 : 0];
}

/// A factorisation must save this many seconds. Below that either way is instant, and it may have kernels to compile.
constexpr double least_saving = 0.05;

/// Of a factor, which is kept in dense blocks with some zeros in them.
constexpr double bytes_an_entry = 9.6;

double fraction_of_box(Shape shape) {
  switch (shape) {
    case Shape::triangle:
    case Shape::prism: return 1.0 / 2;
    case Shape::pyramid: return 1.0 / 3;
    case Shape::tetrahedron: return 1.0 / 6;
    default: return 1;
  }
}

}  // namespace

CostModel::CostModel(ProblemCounts counts) : counts_(std::move(counts)) {
  for (const auto& [shape, count] : counts_.cells) {
    dimension_ = dimension_of(shape);
    boxes_ += count * fraction_of_box(shape);
  }
  // A slab of t layers at degree p has 1 + 1 / (p t) times the nodes of an endless mesh. A cube's t is a third of its
  // side, since it has three pairs of faces.
  const double excess = counts_.nodes / (boxes_ * std::pow(counts_.node_degree, dimension_)) - 1;
  const double thickest = std::max(1.0, std::pow(boxes_, 1.0 / dimension_) / dimension_);
  layers_ = std::max(0.5, 1 / std::max(counts_.node_degree * excess, 1 / thickest));
}

double CostModel::unknowns(int degree) const {
  return counts_.unknowns * std::pow(1.0 * degree / counts_.degree, dimension_ - 1) * (degree * layers_ + 1) /
         (counts_.degree * layers_ + 1);
}

double CostModel::cell_entries(int degree) const {
  if (degree == counts_.degree) return counts_.cell_entries;
  double sum = 0;
  for (const auto& [shape, count] : counts_.cells)
    sum += count * std::pow(lagrange_element(shape, degree).size() * counts_.components, 2);
  return sum;
}

// The more cells share a node, the more of their entries coincide.
double CostModel::matrix_entries(int degree) const {
  double cells = 0;
  for (const auto& entry : counts_.cells) cells += entry.second;
  return cell_entries(degree) * std::pow(unknowns(degree) / std::sqrt(cells * cell_entries(degree)), 0.42);
}

// George's counts for a square grid of m by m cells, with b unknowns on a separator for each cell along it.
direct::FactorSize CostModel::guess(int degree) const {
  const double rows = unknowns(degree), own = matrix_entries(degree) / 2;
  const double squares = dimension_ == 3 ? boxes_ / layers_ : boxes_;
  const double m = std::sqrt(squares), b = rows / squares / degree;
  const double width = dimension_ == 2 ? std::min(m, 2 * layers_) : dimension_ == 3 ? m : 0;  // a strip is narrower
  return {own + squares * b * b * std::max(0.0, 7.2 * std::log2(width + 1) - 15),
          own * own / rows + 20 * squares * width * b * b * b};
}

double CostModel::sharing(const direct::FactorSize& size) const {
  const bool is_shared = direct::choose_package(size.flops, counts_.ranks, counts_.deterministic).is_distributed;
  return is_shared ? std::max(1.0, std::pow(counts_.ranks, 0.75) / 1.5) : 1;
}

double CostModel::apply(int degree) const { return rates_for(counts_).apply(unknowns(degree) / counts_.ranks); }

double CostModel::assembly(int degree) const {
  return (counts_.on_gpu ? 2e-10 : 25e-9) * cell_entries(degree) / counts_.ranks;
}

double CostModel::smoothed_levels(int method) const {
  double sum = 0;
  for (int degree = counts_.degree; degree > std::max(method, 1); degree = degree == 3 ? 1 : (degree + 1) / 2)
    sum += apply(degree);
  return sum;
}

double CostModel::set_up(int method, const direct::FactorSize& size) const {
  const bool has_lines = counts_.has_lines && method < counts_.degree;
  const double smoothers = 25 * smoothed_levels(method) + (has_lines ? assembly(counts_.degree) / 2 : 0);
  if (method == 0) return smoothers + assembly(1) + rates_for(counts_).algebraic_set_up(unknowns(1) / counts_.ranks);
  const double flop = direct::choose_package(size.flops, 1, true).is_slow() ? 1e-9 : 3e-11;
  const double factor = 1e-6 * unknowns(method) + 25e-9 * matrix_entries(method) + 12e-9 * size.entries;
  return smoothers + triangles() * (assembly(method) + (factor + flop * size.flops) / sharing(size));
}

double CostModel::iteration(int method, const direct::FactorSize& size, const Demand& demand) const {
  const double steps = (counts_.is_solid ? 4 : 3) * counts_.smoothing_effort;
  const double vectors = std::max(demand.modes, 1);
  const double inner_steps = counts_.has_convection && method == 0 ? 3 * most_gmres_steps : 0;
  const double outer = demand.modes > 0 ? 8 + 0.3 * demand.modes : 1.5 + inner_steps;
  const double each = outer * apply(counts_.degree) + (2 * steps + 1.5) * smoothed_levels(method);
  if (method == 0)
    return vectors * (each + std::sqrt(counts_.smoothing_effort) *
                                 rates_for(counts_).algebraic_cycle(unknowns(1) / counts_.ranks));
  // The solve is bound by reading the factor, which the direct solver does once for a whole block.
  const double readings = method == counts_.degree ? 1 + 0.12 * (vectors - 1) : vectors;
  return vectors * (each + 5e-5 + 9e-8 * unknowns(method) / counts_.components) +
         readings * 1.8e-9 * size.entries / sharing(size);
}

// Degree 1 is a poor coarse space for walls of few cells, and locks in rubber and in a wall that is much thinner than
// its cells are wide. In the end, so does degree 2.
double CostModel::usual_iterations(int method) const {
  if (!counts_.is_solid) return 12;
  const double aspect = counts_.stretch / layers_;
  if (method == 2) return 20 * std::max(1.0, aspect / 50);
  const double compact = counts_.cells.contains(Shape::tetrahedron) ? 18 : 10;
  const double effort = counts_.smoothing_effort / (counts_.has_lines ? 1.5 : 1);
  return (compact + 25 / std::pow(std::max(layers_, 1.0), 2)) * std::max({1.0, aspect / 2, effort});
}

double CostModel::total(int method, const direct::FactorSize& size, const Demand& demand) const {
  const bool is_direct = method == counts_.degree;
  double iterations = usual_iterations(method);
  if (is_direct) iterations = demand.operator_changes ? 3 : 1;
  if (demand.modes > 0) iterations = is_direct ? 8 : 0.8 * iterations;
  const double set_ups = demand.operator_changes ? 1 + demand.solves / 8 : 1;
  return (method > 0 ? least_saving : 0) + set_ups * set_up(method, size) +
         demand.solves * iterations * iteration(method, size, demand);
}

// Either while the matrix is assembled, or while it is factorised, when CHOLMOD holds three copies of its upper half.
double CostModel::peak_bytes(int degree, const direct::FactorSize& size) const {
  const double entries = matrix_entries(degree);
  const double factorising = 14 * entries + bytes_an_entry * size.entries + 100 * unknowns(degree);
  return std::max(25 * entries / counts_.ranks, triangles() * factorising / sharing(size));
}

double CostModel::kept_bytes(int degree, const direct::FactorSize& size, const Demand& demand) const {
  const int vectors = degree == counts_.degree ? std::max(demand.modes, 1) : 1;
  return (triangles() * bytes_an_entry * size.entries + (30 + 32 * vectors) * unknowns(degree)) / sharing(size);
}

bool CostModel::fits(int degree, const direct::FactorSize& size) const {
  constexpr double most_entries = 1.7e9;  // for 32-bit indices
  return std::max(triangles() * size.entries, matrix_entries(degree)) / sharing(size) < most_entries &&
         peak_bytes(degree, size) * sharing(size) < counts_.memory_bytes / 2;
}

std::optional<int> CostModel::cheapest(int lowest, double seconds, const Demand& demand, const SizeAt& size_at) const {
  std::optional<int> best;
  // The whole is tried first, since the order of a level that is not taken is work lost.
  for (const int method : {counts_.degree, 2, 1}) {
    const bool is_coarse = method < counts_.degree;
    // Degree 1 locks in thin walls and in rubber, and degree 2 hardly does. A scalar field has no such trouble.
    if (method < lowest || method > counts_.degree || (is_coarse && !counts_.has_levels) ||
        (is_coarse && method == 2 && !counts_.is_solid))
      continue;
    const auto serves = [&](const direct::FactorSize& size) {
      return fits(method, size) && total(method, size, demand) < seconds;
    };
    const direct::FactorSize guessed = guess(method);
    if (!serves({0.7 * guessed.entries, 0.4 * guessed.flops})) continue;
    if (const direct::FactorSize size = size_at(method); serves(size)) {
      best = method;
      seconds = total(method, size, demand);
    }
  }
  return best;
}

int CostModel::first_choice(const Demand& demand, const SizeAt& size_at) const {
  return cheapest(1, total(0, {}, demand), demand, size_at).value_or(0);
}

double host_memory_bytes() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  const auto obey = [&](const std::string& file) {
    if (double limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  };
  // A line is ID:CONTROLLERS:PATH, and a limit on any group along the path holds.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    const std::string path = line.substr(line.find(':', line.find(':') + 1) + 1) + '/';
    for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1))
      obey(is_unified ? "/sys/fs/cgroup" + path.substr(0, end) + "/memory.max"
                      : "/sys/fs/cgroup/memory" + path.substr(0, end) + "/memory.limit_in_bytes");
  }
  return bytes;
}

}  // namespace lobatto
