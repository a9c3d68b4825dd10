#include "run/accuracy/finer_solves.h"

#include <cmath>

#include "run/accuracy/trial.h"
#include "run/stage/degree.h"

namespace lobatto {

bool is_estimated_thoroughly(const std::deque<StageRun>& stages, std::size_t index) {
  const StageRun& run = stages[index];
  const Estimation estimation = run.input().accuracy.estimation;
  const Summary& summary = run.summary();
  if (summary.reports.empty() && summary.mode_reports.empty()) return false;
  return estimation == Estimation::thorough ||
         (estimation == Estimation::automatic && summary.dofs * std::max(summary.solver.steps, 1) <= 5000);
}

void estimate_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend) {
  StageRun& run = stages[index];
  const Mesh& mesh = run.job().mesh;
  std::vector<CaseStage> finer;
  for (std::size_t i = 0; i <= index; ++i) {
    if (stages[i].input().degree.value >= highest_degree(mesh)) return;
    finer.push_back({stages[i].stage().name, at_degree(stages[i].input(), stages[i].input().degree.value + 1)});
    finer.back().input.accuracy.estimation = Estimation::none;
  }
  Trial trial(std::move(finer), mesh);
  if (trial.solve(backend)) return;
  const std::vector<Answer> own = answers_of(run.summary(), run.input());
  const std::vector<Answer> better = answers_of(trial.stages().back().summary(), run.input());
  for (std::size_t i = 0; i < own.size(); ++i) {
    std::vector<double>& part = (*own[i].error)[ErrorSource::space];
    part.resize(own[i].values.size());
    for (std::size_t entry = 0; entry < part.size(); ++entry)
      part[entry] = 2 * std::abs(better[i].values[entry] - own[i].values[entry]);
    own[i].error->is_from_finer_solve = true;
  }
}

}  // namespace lobatto
