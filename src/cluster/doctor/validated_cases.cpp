#include "cluster/doctor/validated_cases.h"

#include <fmt/core.h>

#include <cmath>
#include <csignal>
#include <nlohmann/json.hpp>

#include "base/file_contents.h"
#include "io/folder/layout.h"
#include "io/output_file.h"
#include "results/stop_signal.h"
#include "run/run.h"

namespace lobatto {
namespace {

/// The references and tolerances are those of configs/validation.toml, but for the manufactured solution's, which is
/// exact.
std::vector<CaseOutcome> validated_cases() {
  return {{"manufactured", {{"/errors/l2", 0, 1e-6}}},
          {"manufactured-tet", {{"/errors/l2", 0, 1e-5}}},
          {"nonlinear-bar", {{"/report/between", 62.788205960997075, 1e-6}, {"/report/heat_out", 150, 1e-6}}},
          {"nafems-t3", {{"/report/target", 36.603116, 0.01 / 36.603116}}},
          {"point-source", {{"/report/near", 6.63145596, 1e-5}, {"/report/heat_out", 100, 1e-9}}},
          {"cook", {{"/report/target", 23.96774, 1e-3}, {"/report/energy", 12.0208, 1e-3}}},
          {"nafems-fv32", {{"/frequencies/0", 44.617, 1e-4}, {"/frequencies/5", 391.4042, 1e-4}}},
          {"sheared-cube", {{"/report/energy", 0.2124627912745, 1e-8}, {"/report/tip/2", -0.950975637, 1e-8}}},
          {"cubic-cavity", {{"/eigenvalues/0", 19.7392088, 1e-4}, {"/eigenvalues/10", 49.34802201, 1e-4}}}};
}

/// The manufactured case grows with the job, so that every rank has cells and neighbours. The others leave a large
/// job's ranks empty.
std::vector<std::string> overrides_for(const std::string& name, int ranks) {
  std::vector<std::string> overrides{"output.fields=[]"};
  if (name.ends_with("-tet")) overrides.emplace_back("mesh.box.shape=tet");
  if (name.starts_with("manufactured"))
    overrides.push_back(fmt::format("mesh.box.cells=[{0}, {0}, {0}]", std::ceil(8 * std::cbrt(ranks))));
  return overrides;
}

void judge(CaseOutcome& outcome) {
  const auto summary = nlohmann::json::parse(outcome.summary);
  for (const auto& reason : summary.at("fallbacks")) outcome.failure = reason;
  for (CaseCheck& check : outcome.checks) {
    check.result = summary.at(nlohmann::json::json_pointer(check.path));
    if (!(check.error() <= check.tolerance))
      outcome.failure = fmt::format("{} is {}, not {}", check.path, check.result, check.reference);
  }
}

}  // namespace

double CaseCheck::error() const { return std::abs(result - reference) / (reference == 0 ? 1 : std::abs(reference)); }

void try_cases(const std::string& backend_name, const std::filesystem::path& folder, const Communicator& communicator,
               const std::function<void(const CaseOutcome&)>& report) {
  on_root(communicator, [&] {
    std::filesystem::create_directories(folder);
    for (const KernelFile& file : validated_case_files()) write_file(folder / file.name, file.text);
  });
  for (CaseOutcome& outcome : validated_cases()) {
    const Stopwatch clock;
    const std::string file = outcome.name.substr(0, outcome.name.rfind("-tet"));
    try {
      const Case input =
          read_case(folder / (file + ".yaml"), overrides_for(outcome.name, communicator.size()), communicator);
      const std::filesystem::path output = folder / (outcome.name + "-output");
      run_case(input, backend_name, output, communicator, clock, /*restart=*/false, /*overwrite=*/true);
      on_root(communicator, [&] {
        outcome.summary = contents_of(output / layout::summary);
        judge(outcome);
      });
    } catch (const Error& error) {
      // Any other may be this rank's alone.
      if (error.status() != ExitStatus::not_converged && error.status() != ExitStatus::interrupted) throw;
      outcome.failure = error.cause();
    }
    std::signal(SIGTERM, SIG_DFL);  // a case with steps has taken it over
    if (communicator.any(is_stop_requested()))
      throw Error(ExitStatus::interrupted, {}, "a signal has stopped the validation", "Run it again, with more time.");
    outcome.seconds = clock.seconds();
    report(outcome);
  }
}

}  // namespace lobatto
