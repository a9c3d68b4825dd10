#include "cluster/doctor/kernel_trials.h"

#include <fmt/core.h>

#include <optional>
#include <stdexcept>

#include "backends/check/comparison.h"
#include "backends/choice/open_backend.h"
#include "backends/gpu/gen.h"
#include "bench/bake_off.h"
#include "bench/timing.h"
#include "operators/operator.h"

namespace lobatto {
namespace {

struct KernelProblem {
  const char* name;
  BakeOffSpec spec;
  enum Scope { fused, every_strategy, both_precisions } scope = fused;
  std::optional<BlockShape> block_shape = std::nullopt;  ///< for a kernel that a GPU might not choose by itself
};

std::vector<KernelProblem> kernel_problems() {
  constexpr Shape tet = Shape::tetrahedron;
  return {
      {"Laplacian, hex, degree 4", {.degree = 4}, KernelProblem::both_precisions},
      {"Laplacian, hex, by columns",
       {.degree = 4},
       KernelProblem::fused,
       {{.cells = 3, .method = TensorMethod::columns}}},
      {"Laplacian, hex, by planes",
       {.degree = 4},
       KernelProblem::fused,
       {{.cells = 6, .method = TensorMethod::columns_and_planes, .threads = 128}}},
      {"Laplacian, hex, by half lines", {.degree = 4}, KernelProblem::fused, {{.cells = 1, .threads = 128}}},
      {"Laplacian, hex, stored", {.degree = 4, .stored_geometry = true}, KernelProblem::every_strategy},
      {"elasticity, hex, degree 4", {.problem = 4, .degree = 4, .solid = "elasticity", .solid_points = 6}},
      {"neo-Hookean, hex, degree 3", {.problem = 4, .degree = 3, .solid = "neo-hookean", .solid_points = 5}},
      {"Laplacian, tet, degree 1", {.degree = 1, .shape = tet}},
      {"Laplacian, tet, degree 3", {.degree = 3, .shape = tet}, KernelProblem::every_strategy},
      {"Laplacian, tet, degree 5", {.degree = 5, .shape = tet}, KernelProblem::every_strategy},
      {"elasticity, tet, degree 5",
       {.problem = 4, .degree = 5, .shape = tet, .solid = "elasticity", .solid_points = 5}},
      {"curl-curl, hex, degree 3", {.problem = 7, .degree = 3}},
      {"curl-curl, tet, degree 2", {.problem = 7, .degree = 2, .shape = tet}},
      {"mass at points, hex, degree 3",
       {.problem = 1, .degree = 3, .cloud = {.points = 1}},
       KernelProblem::every_strategy},
  };
}

/// Thrown on every rank, unlike other errors, so the trials can go on.
struct FailedTrial : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A problem's terms on one backend. Making it starts the compiler.
class KernelTrial {
 public:
  KernelTrial(const KernelProblem& problem, double dofs, Backend& backend)
      : backend_(&backend),
        bake_off_(sized(problem.spec, dofs), backend),
        form_(with_shape(bake_off_.form(), problem)),
        matrix_(form_),
        doubles_(backend, form_.parts.at(0), Usage::repeated) {
    if (problem.scope == KernelProblem::both_precisions) floats_.emplace(backend, form_.parts[0], Usage::repeated);
  }

  void run(KernelOutcome& outcome) {
    matrix_.prepare();
    if (const auto* gpu = dynamic_cast<GpuDevice*>(&backend_->device()); gpu && backend_->block_shapes())
      outcome.family = gen_kernel(doubles_.term().spec(), gpu->info(), *backend_->block_shapes()).family;
    compare(doubles_.term(), outcome.difference);
    if (floats_) compare(floats_->term(), outcome.single_difference);
    try {
      bake_off_.verify([&](const Array<double>& x, Array<double>& y) { matrix_.apply(x, y); });
    } catch (const std::logic_error& wrong_integral) {
      throw FailedTrial(wrong_integral.what());
    }

    Dofs& dofs = matrix_.test();
    const Array<double> x = dofs.noise<double>();
    Array<double> y = dofs.zeros<double>();
    outcome.dofs = dofs.global_size();
    outcome.apply_seconds = median_seconds(
        *backend_, [&] { matrix_.apply(x, y); }, Timing::quick);
  }

 private:
  static BakeOffSpec sized(BakeOffSpec spec, double dofs) {
    spec.dofs = dofs;
    spec.cloud.points *= dofs;
    return spec;
  }

  static Form with_shape(Form form, const KernelProblem& problem) {
    form.parts.at(0).block_shape = problem.block_shape;
    return form;
  }

  /// Each rank tries its own card.
  void compare(Term& term, double& difference) const {
    const TermSpec& spec = term.spec();
    if (term.strategy() != backend_->name() && !backend_->fallbacks().empty())
      throw FailedTrial(backend_->fallbacks().back());
    backend_->communicator().together([&] {
      difference = ReferenceComparison(spec).difference(backend_->device(), backend_->lanes(spec.precision),
                                                        [&](const TermArguments& arguments) { term.apply(arguments); });
    });
    const Communicator& ranks = backend_->communicator();
    const bool differs = difference > ReferenceComparison::tolerance(spec.precision);
    const int first = ranks.min(differs ? ranks.rank() : ranks.size());
    difference = ranks.max(difference);
    if (first < ranks.size())
      throw FailedTrial(
          fmt::format("in {} it differs from the plain reference, first on rank {}", type_of(spec.precision), first));
  }

  Backend* backend_;
  BakeOff bake_off_;
  Form form_;
  Operator<double> matrix_;
  BoundTerm<double> doubles_;
  std::optional<BoundTerm<float>> floats_;
};

void try_backend(Backend& backend, bool is_fallback, double dofs,
                 const std::function<void(const KernelOutcome&)>& report) {
  for (const KernelProblem& problem : kernel_problems()) {
    if ((is_fallback && problem.scope != KernelProblem::every_strategy) ||
        (problem.block_shape && !backend.block_shapes()))
      continue;
    KernelOutcome outcome{backend.name(), problem.name};
    const double compiled = backend.compile_seconds();
    try {
      KernelTrial(problem, dofs * backend.communicator().size(), backend).run(outcome);
    } catch (const FailedTrial& failure) {
      outcome.failure = failure.what();
    }
    outcome.compile_seconds = backend.communicator().max(backend.compile_seconds() - compiled);
    report(outcome);
  }
}

}  // namespace

void try_kernels(const std::string& backend_name, double dofs, const Communicator& communicator,
                 const std::function<void(const KernelOutcome&)>& report) {
  try_backend(*open_backend(backend_name, communicator), false, dofs, report);
  if (!backend_name.ends_with("/gen")) return;
  for (const char* strategy : {"shared", "magma", "ref"})
    try_backend(*open_backend(backend_name.substr(0, backend_name.find('/') + 1) + strategy, communicator), true, dofs,
                report);
}

}  // namespace lobatto
