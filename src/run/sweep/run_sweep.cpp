#include "run/sweep/run_sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/file_contents.h"
#include "base/log.h"
#include "base/phase.h"
#include "base/wording.h"
#include "io/vtk/shared_file.h"
#include "mesh/cad/meshing.h"
#include "model/earlier/fields_from_runs.h"
#include "results/stop_signal.h"
#include "run/case_mesh.h"
#include "run/stage/bind_model.h"
#include "run/sweep/sweep_folder.h"
#include "space/set_up_cache.h"

namespace lobatto {
namespace {

/// Makes the checks of a run that come before its solve.
void check_fit(const StagedCase& input, const Mesh& mesh) {
  std::vector<ReportValue> reports;
  for (const CaseStage& stage : input.stages)
    in_stage(stage.name, [&] {
      const FieldsFromRuns fields(stage.input, mesh);
      const std::unique_ptr<Model> model = bind_model(stage.input, mesh);
      Summary summary;
      Job job{stage.input, mesh, summary};
      const Recorder recorder(job, model->observables());
      check_report_formulas(stage.input, mesh, model->observables(), reports);
    });
}

class SweepRun {
 public:
  SweepRun(const CaseSweep& sweep, const std::string& backend_name, const std::filesystem::path& output,
           const Communicator& communicator, RunFlags flags)
      : sweep_(&sweep),
        communicator_(communicator),
        workspace_(backend_name, communicator),
        folder_(sweep, output, communicator, flags) {
    for (const std::size_t point : sweep.order_of_solving())
      if (folder_.status_of(point) == PointStatus::pending) to_solve_.push_back(point);
  }

  RunOutcome solve(const Stopwatch& since_launch) {
    check_points();
    folder_.begin();
    bool is_stopped = false;
    for (auto point = to_solve_.begin(); point != to_solve_.end() && !is_stopped; ++point) {
      defer_termination(true);
      log::line("point", fmt::format("{} of {}: {}", *point + 1, sweep_->size(), sweep_->settings_of(*point)));
      folder_.record(*point, result_of(*point), since_launch);
      if (cache_) cache_->end_run();
      is_stopped = folder_.status_of(*point) == PointStatus::interrupted ||
                   (point + 1 != to_solve_.end() && communicator_.any(is_stop_requested()));
    }
    const RunStatus status = is_stopped                                       ? RunStatus::interrupted
                             : count(PointStatus::converged) < sweep_->size() ? RunStatus::diverged
                                                                              : RunStatus::converged;
    return {{}, folder_.end(status, since_launch), failure_for(status)};
  }

 private:
  /// Calls `work`, and names the point in any Error.
  template <class Work>
  void at_point(std::size_t point, const Work& work) const {
    try {
      work();
    } catch (const Error& error) {
      throw sweep_->error_at(point, error);
    }
  }

  /// Checks one of each kind of point. The mesh of the first to be solved comes last, and so stays loaded.
  void check_points() {
    std::set<std::size_t> kinds;
    std::map<std::size_t, std::vector<std::size_t>> by_mesh;
    for (const std::size_t point : to_solve_)
      if (const auto& [mesh, degree, fit] = sweep_->likeness(point); kinds.insert(fit).second)
        by_mesh[mesh].push_back(point);
    for (auto group = by_mesh.rbegin(); group != by_mesh.rend(); ++group) {
      const bool is_first = std::next(group) == by_mesh.rend();
      std::optional<CaseMesh> other;
      for (const std::size_t point : group->second) {
        const StagedCase input = sweep_->case_at(point);
        at_point(point, [&] {
          if (is_first) load_mesh_of(point, input);
          if (!is_first && !other) other = load_case_mesh(mesh_user_of(input), input.mesh(), communicator_);
          check_fit(input, is_first ? workspace_.mesh() : other->mesh);
        });
      }
    }
  }

  void load_mesh_of(std::size_t point, const StagedCase& input) {
    if (loaded_mesh_ == sweep_->likeness(point).mesh) {
      if (meshed_) input.mesh().meshing->result = meshed_;
      return;
    }
    loaded_mesh_.reset();
    cache_.reset();
    workspace_.load(input);
    loaded_mesh_ = sweep_->likeness(point).mesh;
    meshed_ = input.mesh().meshing ? input.mesh().meshing->result : nullptr;
    cache_.emplace(workspace_.mesh(), SetUpCache::Extent::everything);
  }

  PointResult solve_point(std::size_t point) {
    const Stopwatch clock;
    const StagedCase input = sweep_->case_at(point);
    load_mesh_of(point, input);
    CaseRun run(input, folder_.path_of(point), communicator_, folder_.flags());
    PointResult result{PointStatus::converged};
    try {
      RunOutcome outcome = run.solve(workspace_, clock);
      result.summary = std::move(outcome.summary_text);
      if (outcome.failure && outcome.failure->status() == ExitStatus::interrupted) {
        result.status = PointStatus::interrupted;
      } else if (outcome.failure) {
        result.status =
            outcome.summary.status == RunStatus::inaccurate ? PointStatus::inaccurate : PointStatus::diverged;
        result.error = announce(point, *outcome.failure);
      }
    } catch (const Error& error) {
      // The stages before one with bad input keep their results.
      const bool has_results = run.stages().size() > 1 && run.stages().front().summary().status == RunStatus::converged;
      if (!has_results || error.status() != ExitStatus::bad_input) throw;
      result = {PointStatus::failed, {}, announce(point, error)};
      if (communicator_.is_root()) result.summary = contents_of(folder_.path_of(point) / layout::summary);
    }
    for (std::size_t stage = 0; stage < input.stages.size(); ++stage)
      if (const Summary& summary = run.stages()[stage].summary();
          summary.status == RunStatus::converged || summary.status == RunStatus::inaccurate)
        add_cells(summary, input.stages[stage].name, result);
    return result;
  }

  PointResult result_of(std::size_t point) {
    try {
      return solve_point(point);
    } catch (const std::exception&) {
      // One rank may run out of memory alone, and the others then wait for it in vain.
      const Error error = current_error();
      const bool lacks_room = error.status() == ExitStatus::out_of_resources;
      if (error.status() == ExitStatus::fault || (lacks_room && communicator_.size() > 1)) throw;
      if (!lacks_room || !cache_) return {PointStatus::failed, {}, announce(point, error)};
      log::notice(fmt::format("{}, so the points on this mesh no longer share their set-up", error.cause()));
    }
    cache_.reset();
    return result_of(point);
  }

  std::string announce(std::size_t point, const Error& error) const {
    const Place& place = error.place();
    const std::string where =
        place.file.empty() ? "" : place.file + (place.line > 0 ? fmt::format(":{}: ", place.line) : ": ");
    log::notice(fmt::format("{}{}\n  {}", where, sweep_->error_at(point, error).cause(), error.remedy()));
    return fmt::format("{}{}. {}", where, error.cause(), error.remedy());
  }

  std::size_t count(PointStatus status) const {
    std::size_t found = 0;
    for (std::size_t point = 0; point < sweep_->size(); ++point) found += folder_.status_of(point) == status ? 1 : 0;
    return found;
  }

  std::optional<Error> failure_for(RunStatus status) const {
    if (status == RunStatus::converged) return std::nullopt;
    const std::string points = counted(static_cast<std::int64_t>(sweep_->size()), "point");
    if (status == RunStatus::interrupted)
      return Error(
          ExitStatus::interrupted, {},
          fmt::format("stopped by a signal, with {} of {} solved",
                      count(PointStatus::converged) + count(PointStatus::diverged) + count(PointStatus::inaccurate),
                      points),
          "To go on, run the same command with --restart.");
    return Error(ExitStatus::not_converged, {},
                 fmt::format("no answer at {} of {}", sweep_->size() - count(PointStatus::converged), points),
                 "sweep.csv has the status of each point, and summary.json the cause of each failure.");
  }

  const CaseSweep* sweep_;
  Communicator communicator_;
  Workspace workspace_;
  std::optional<SetUpCache> cache_;  ///< of the workspace's mesh
  std::optional<std::size_t> loaded_mesh_;
  std::shared_ptr<const MeshedGeometry> meshed_;  ///< if that mesh is a geometry's, for each point's folder
  SweepFolder folder_;
  std::vector<std::size_t> to_solve_;
};

}  // namespace

RunOutcome run_sweep(const CaseSweep& sweep, const std::string& backend_name, const std::filesystem::path& output,
                     const Communicator& communicator, const Stopwatch& since_launch, RunFlags flags) {
  listen_for_stop(/*can_stop=*/true, communicator);
  const Phase phase("Setup");
  vtk::check_file_limit(communicator);
  RunOutcome outcome = SweepRun(sweep, backend_name, output, communicator, flags).solve(since_launch);
  log::line("time", fmt::format("{:.2f} s", since_launch.seconds()));
  log::line("results", (output / sweep_table_name).string());
  return outcome;
}

}  // namespace lobatto
