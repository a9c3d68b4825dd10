#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/stop_reason.h"
#include "io/report_value.h"

namespace lobatto {

enum class RunStatus {
  converged,
  diverged,
  inaccurate,   ///< it has been solved, but its reports lack the digits that they must have
  interrupted,  ///< by a signal, with a checkpoint written
  unfinished    ///< a later stage is still being solved, or has ended with an error or been killed
};

/// The summary's `solver`.
struct SolverTotals {
  int iterations = 0;
  double relative_residual = 0;
  StopReason reason = StopReason::none;
  int newton_iterations = 0;
  int steps = 0;
  int rejected_steps = 0;
  int refinement_iterations = 0;         ///< of a steady run; not among `iterations`
  std::vector<double> newton_residuals;  ///< of the last solve, over its first
  std::string preconditioner{};          ///< of the last solve; empty if there was none
  int factorised_degree = 0;             ///< of multigrid's coarsest level, if that was factorised
};

/// One of the solves by which a run has found its degree and its mesh.
struct AdaptationPass {
  int degree = 0;
  std::int64_t cells = 0;
  std::int64_t dofs = 0;
  std::vector<ReportValue> reports{};
  std::vector<double> eigenvalues{};
  std::vector<ErrorEstimate> eigenvalue_errors{};
};

/// What summary.json holds; docs/output.md describes each entry.
struct Summary {
  RunStatus status = RunStatus::diverged;
  int ranks = 1;
  std::string backend;
  std::vector<std::string> devices;
  std::vector<std::string> fallbacks;
  struct {
    int dimension = 0;
    std::int64_t cells = 0;
    double volume = 0;
    bool is_axisymmetric = false;
  } mesh;
  int degree = 0;
  std::int64_t dofs = 0;
  std::map<std::string, double> parameters;
  SolverTotals solver;
  std::map<std::string, double> errors;  ///< by norm; empty without an exact solution
  std::vector<ReportValue> reports;
  std::map<std::string, double> report_times;          ///< by name: when each report with `over: time` had its extreme
  std::vector<std::vector<ReportValue>> mode_reports;  ///< [mode][report]: in their place, in a modal run
  std::vector<double> eigenvalues;
  std::vector<ErrorEstimate> eigenvalue_errors;  ///< one for each, or none
  std::vector<AdaptationPass> adaptation;        ///< empty if there was only one pass, and no `accuracy`
  std::vector<double> frequencies;
  std::vector<std::vector<double>> effective_masses;  ///< [mode][axis]
  bool is_per_frequency = false;                      ///< `mode_reports` are those of the frequencies of a response
  struct Fit {
    std::int64_t points = 0;
    double rms = 0;
  };
  std::optional<Fit> fit;
  struct {
    double mesh = 0, compile = 0, setup = 0, solve = 0, output = 0, total = 0;
    double estimate = 0;  ///< with any other passes
  } seconds;
  struct {
    std::int64_t host_bytes = 0, device_bytes = 0;
  } memory;
};

/// Numbers that are not finite become null, and bytes that are not UTF-8 become U+FFFD.
std::string summary_json(const Summary& summary);

}  // namespace lobatto
