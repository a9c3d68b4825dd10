#include "run/summary.h"

#include <fstream>

#include "base/exchange.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {

/// Reads /proc, because the figure of getrusage includes the process that launched this one.
std::int64_t peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  std::int64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

Summary begin_summary(const Case& input, const Mesh& mesh) {
  Summary summary;
  summary.ranks = mesh.communicator.size();
  summary.mesh = {mesh.dimension, global_cell_count(mesh), measure(mesh)};
  summary.degree = input.degree.value;
  summary.parameters = input.parameters;
  return summary;
}

void record_backend(Summary& summary, const Backend& backend) {
  summary.backend = backend.name();
  summary.devices = distinct_texts(backend.communicator(), {backend.device().name()});
}

void record_totals(Summary& summary, const Totals& totals) {
  summary.solver = totals.solver;
  summary.seconds.solve = totals.solve_seconds;
}

void record_result(Summary& summary, const Result& result) {
  record_totals(summary, result.totals);
  summary.seconds.setup += result.setup_seconds;
  summary.eigenvalues = result.eigenvalues;
  summary.frequencies = result.frequencies;
  summary.fit = result.fit;
}

void record_ending(Summary& summary, const std::optional<Error>& failure) {
  if (!failure) {
    summary.status = RunStatus::converged;
    return;
  }
  summary.status = failure->status() == ExitStatus::interrupted ? RunStatus::interrupted : RunStatus::diverged;
  summary.reports.clear();
}

void finish_summary(Summary& summary, const Backend& backend, const Stopwatch& job) {
  const Communicator& communicator = backend.communicator();
  summary.fallbacks.insert(summary.fallbacks.begin(), backend.fallbacks().begin(), backend.fallbacks().end());
  summary.fallbacks = distinct_texts(communicator, summary.fallbacks);
  summary.memory = {communicator.max(peak_resident_bytes()),
                    communicator.max(static_cast<std::int64_t>(backend.device().peak_bytes()))};
  auto& seconds = summary.seconds;
  seconds.compile = backend.compile_seconds();
  seconds.total = job.seconds();
  for (double* phase :
       {&seconds.mesh, &seconds.compile, &seconds.setup, &seconds.solve, &seconds.output, &seconds.total})
    *phase = communicator.max(*phase);
}

}  // namespace lobatto
