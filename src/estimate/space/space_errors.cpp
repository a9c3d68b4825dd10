// The error that the mesh and the degree cause. That of an answer is the sum over the cells of the error of the
// solution times that of the answer's adjoint, in the energy norm.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/large_vector.h"
#include "estimate/cells/smooth_vertices.h"
#include "estimate/quick_estimates.h"
#include "estimate/space/adjoint_errors.h"
#include "model/case/spectral.h"
#include "model/fields/own_adjoints.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

/// An estimate that is too small misleads more than one that is too large.
constexpr double safety = 1.5;

CellNumbers shares_of_energy(const CellErrors& errors, double total) {
  const double factor = errors.error > 0 ? total / errors.error : 0;
  CellNumbers shares;
  for (const std::vector<CellError>& cells : errors.cells)
    shares.push_back(
        tabulated<double>(std::ssize(cells), 1 << 15, [&](std::int64_t cell) { return factor * cells[cell].error; }));
  return shares;
}

/// The relative error of the energy, without the cells at point loads and their neighbours. However fine the mesh, the
/// error there is as large as the solution, and yet it hardly reaches other places.
double relative_error_elsewhere(const Evidence& evidence, const CellErrors& errors) {
  const Mesh& mesh = evidence.mesh;
  const OwnAdjoints* own = evidence.observables.own_adjoints.get();
  if (!own || !own->cells_under_point_loads || finds_modes(evidence.input.analysis)) return errors.relative_error;
  const std::vector<Entity> loaded = own->cells_under_point_loads(evidence.solution.time);
  if (mesh.communicator.all(loaded.empty())) return errors.relative_error;

  const std::shared_ptr<const Space> vertices = shared_space(mesh, 1);
  const auto vertices_of = [&](int block, int cell) {
    const std::size_t corners = reference_cell(mesh.blocks[block].shape).vertices.size();
    return std::span(vertices->cell_nodes[block]).subspan(cell * corners, corners);
  };
  std::vector<std::int32_t> is_near(vertices->count);
  for (const Entity& cell : loaded)
    for (const std::int32_t vertex : vertices_of(cell.block, cell.cell)) is_near[vertex] = 1;
  combine_shared(*vertices, std::span(is_near), Combine::max);
  std::array<double, 3> sums{};
  auto& [volume, energy, error] = sums;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      if (std::ranges::any_of(vertices_of(block, cell), [&](std::int32_t at) { return is_near[at] != 0; })) continue;
      volume += errors.cells[block][cell].volume;
      energy += errors.cells[block][cell].energy;
      error += errors.cells[block][cell].error;
    }
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  if (volume < errors.volume / 2 || !(energy > 0)) return errors.relative_error;
  return std::min(errors.relative_error, error / energy);
}

/// The estimates of the answers that are read from one solution.
class SolutionEstimate {
 public:
  explicit SolutionEstimate(const Evidence& evidence, const Solution& solution)
      : evidence_(&evidence),
        errors_(std::make_shared<const CellErrors>(
            measure_cell_errors(*evidence.vertices, evidence.observables, solution))),
        relative_error_(relative_error_elsewhere(evidence, *errors_)),
        unknowns_(static_cast<double>(solution.space->global_count) * solution.components) {}

  const std::shared_ptr<const CellErrors>& errors() const { return errors_; }
  /// That of the energy, as far as it spreads through the body.
  double spreading_error() const { return relative_error_; }

  /// `inherited` is the relative error of the fields that the solution has taken from other physics.
  void estimate(const Answer& answer, double inherited) {
    const Exposure exposure = exposure_of(answer, *evidence_, *errors_);
    ErrorEstimate& error = *answer.error;
    error.scale = exposure.scale;
    const double rest = exposure.local + inherited * exposure.size;
    double spread = (exposure.is_own_adjoint ? errors_->relative_error : relative_error_) * exposure.size;
    if (!std::isfinite(spread + rest)) return;
    set_error(exposure, spread + rest, error);

    std::optional<CellNumbers> shares;
    if (spread > 0 && has_adjoint(answer, exposure, *evidence_) && can_afford_adjoint(answer, spread / (spread + rest)))
      shares = adjoint_shares(answer, exposure, *evidence_, *errors_);
    if (shares) {
      spread = 0;
      for (const std::vector<double>& block : *shares) spread = std::accumulate(block.begin(), block.end(), spread);
      spread = evidence_->mesh.communicator.sum(spread);
      set_error(exposure, spread + rest, error);
    }
    // Only a larger error gets a higher degree, or a message that says where the mesh is too coarse.
    if (!evidence_->guides_refinement && !(relative_error(answer) > default_accuracy)) return;

    error.cells = std::make_shared<CellNumbers>(shares ? *std::move(shares) : shares_of_energy(*errors_, spread));
    const double factor = safety * length_of_entries(exposure.weights);
    for (std::vector<double>& block : *error.cells)
      for (double& share : block) share *= factor;
    if (exposure.add_local_shares) exposure.add_local_shares(factor, *error.cells);
  }

 private:
  static void set_error(const Exposure& exposure, double whole, ErrorEstimate& error) {
    error[ErrorSource::space] = exposure.weights;
    for (double& entry : error[ErrorSource::space]) entry *= safety * whole;
  }

  /// An adjoint takes about a fifth of a job. That is lost in the start-up of a small one, and well spent where it may
  /// spare a solve at a higher degree, or an answer's only digit. `part` is that of the answer's error which it would
  /// replace.
  bool can_afford_adjoint(const Answer& answer, double part) {
    if (evidence_->guides_refinement) return true;
    constexpr double free_unknowns = 15000;
    constexpr int most_adjoints = 4;
    const double error = relative_error(answer);
    const double limit = evidence_->input.accuracy.chooses_degree ? default_accuracy : 10 * default_accuracy;
    const bool may_matter = error > limit && error * (1 - part) < limit;
    if (adjoints_ == most_adjoints || !(may_matter || (adjoints_ + 1) * unknowns_ <= free_unknowns)) return false;
    ++adjoints_;
    return true;
  }

  const Evidence* evidence_;
  std::shared_ptr<const CellErrors> errors_;
  double relative_error_;
  double unknowns_;
  int adjoints_ = 0;  ///< so far
};

/// Estimates all answers, and the whole.
void estimate_one_physics(Evidence& evidence, double inherited) {
  if (!evidence.vertices)
    evidence.vertices = std::make_shared<const Space>(
        smooth_vertices(evidence.input, evidence.observables, evidence.mesh, evidence.solution.time));
  SolutionEstimate own(evidence, evidence.solution);
  evidence.cell_errors = own.errors();
  if (const double whole = safety * own.spreading_error(); std::isfinite(whole)) {
    evidence.whole[ErrorSource::space] = {whole + safety * inherited};
    evidence.whole.scale = 1;
    evidence.whole.cells = std::make_shared<CellNumbers>(shares_of_energy(*own.errors(), whole));
  }
  std::optional<SolutionEstimate> ports;
  for (const Answer& answer : evidence.answers) {
    const auto units = evidence.solution.attached.find(port_solutions);
    const bool is_of_ports = is_port_matrix(answer) && units != evidence.solution.attached.end();
    if (is_of_ports && !ports) ports.emplace(evidence, *units->second);
    (is_of_ports ? *ports : own).estimate(answer, inherited);
  }
}

bool is_answered_by(const OwnAdjoints::Follower& follower, const Answer& answer) {
  if (answer.entry == nullptr) return false;
  if (answer.entry->field.value.empty())
    return std::ranges::count(follower.input->reports, answer.entry->name, &ReportEntry::name) > 0;
  return std::ranges::count(follower.observables.fields, answer.entry->field.value, &Field::name) > 0;
}

/// Estimates the follower's answers, and takes them out of `answers`. Returns its own relative error.
double estimate_follower(const OwnAdjoints::Follower& follower, const Evidence& coupled, double inherited,
                         std::vector<Answer>& answers) {
  const auto first = std::stable_partition(answers.begin(), answers.end(),
                                           [&](const Answer& answer) { return !is_answered_by(follower, answer); });
  ErrorEstimate whole;
  Evidence evidence{
      *follower.input, coupled.mesh, follower.observables,     **follower.solution, {first, answers.end()},
      whole,           nullptr,      coupled.guides_refinement};
  answers.erase(first, answers.end());
  if (evidence.answers.empty() && !follower.sets_heat_free) return 0;
  estimate_one_physics(evidence, inherited);
  return evidence.cell_errors->relative_error;
}

}  // namespace

// In a coupled case the current heats the body, and the temperature strains it.
void estimate_space_errors(Evidence& evidence) {
  if (!evidence.observables.flux) {
    for (const Answer& answer : evidence.answers)
      answer.error->scale = sampled_scale(evidence.observables.fields.front(), evidence.solution);
    return;
  }
  const OwnAdjoints* own = evidence.observables.own_adjoints.get();
  const auto followers = own ? std::span(own->followers) : std::span<const OwnAdjoints::Follower>();
  Evidence leader = evidence;
  double inherited = 0;
  for (const OwnAdjoints::Follower& follower : followers)
    if (follower.sets_heat_free) inherited += estimate_follower(follower, evidence, 0, leader.answers);
  std::vector<Answer> later = leader.answers;
  for (const OwnAdjoints::Follower& follower : followers)
    std::erase_if(leader.answers, [&](const Answer& answer) { return is_answered_by(follower, answer); });
  estimate_one_physics(leader, inherited);
  evidence.cell_errors = leader.cell_errors;
  evidence.vertices = leader.vertices;
  for (const OwnAdjoints::Follower& follower : followers)
    if (!follower.sets_heat_free)
      estimate_follower(follower, evidence, inherited + leader.cell_errors->relative_error, later);
}

}  // namespace lobatto
