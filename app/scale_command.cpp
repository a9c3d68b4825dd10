#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <thread>

#include "backends/choice/open_backend.h"
#include "base/log.h"
#include "base/wording.h"
#include "cluster/plan/plan.h"
#include "cluster/slurm/queue.h"
#include "cluster/study/launch.h"
#include "cluster/study/page.h"
#include "commands.h"
#include "io/folder/folder_claim.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// A study that is being run or submitted. Making it checks all that can be checked before any run.
class StudyDriver {
 public:
  explicit StudyDriver(const ScaleOptions& options)
      : options_(options),
        input_(read_case_of_study(options.case_file, options.overrides)),
        statistics_(case_statistics(input_, Communicator::world())) {
    if (options.slurm.profile.empty()) {
      launcher_ = find_launcher();
    } else {
      site_.emplace(options.slurm.profile, options.slurm.sbatch);
      if (!options.slurm.no_submit) require_sbatch();
    }
    on_gpu_ = means_gpu(site_ ? site_->backend_for(options.backend) : options.backend, Communicator::world());
    study_.weak = options.weak;
    study_.base_ranks = options.weak ? options.ranks.front() : 0;
    for (const int ranks : options.ranks) check_point(ranks);

    const fs::path case_file = options.case_file;
    const fs::path folder = options.output.empty() ? case_file.stem().string() + "-scaling" : options.output;
    claim_.emplace(folder);
    study_.folder = fs::canonical(folder);
    study_.title = case_file.filename();
    study_.backend = options.backend;
    study_.petsc_options = options.petsc_options;
    study_.ranks = options.ranks;
    study_.repeats = options.repeats;
    begin_study(study_, input_);
  }

  const ScalingStudy& study() const { return study_; }

  void advance(int ranks) const {
    const fs::path folder = study_.point_folder(ranks);
    const auto say = [&](const std::string& news) { log::info(fmt::format("{}: {}", counted(ranks, "rank"), news)); };
    Words runs;
    bool finished = true;
    for (int repeat = 1; repeat <= study_.repeats; ++repeat) {
      runs.push_back(ScalingStudy::run_name(repeat));
      finished = finished && is_finished(study_, ranks, repeat);
    }
    const NextJob next = site_ && !options_.slurm.no_submit ? NextJob::submitted : NextJob::written_only;
    if (const std::string job = finished ? "" : job_in_queue(folder, site_ ? site_->clusters() : "", next);
        !job.empty())
      return say(fmt::format("job {} is still in the queue", job));
    std::error_code fault;
    fs::create_directory(folder, fault);
    if (!fault) fs::remove(folder / ScalingStudy::failure_name, fault);
    if (fault) throw write_error(folder, fault);
    if (finished) return say("kept from before");

    if (!site_) {
      run_point(study_, ranks, launcher_, arguments(ranks));
      return say(fs::exists(folder / ScalingStudy::failure_name) ? "failed" : "done");
    }
    // begin_study has checked that the case is unchanged, so a checkpoint here is of this very run.
    write_job({.folder = folder, .ranks = ranks, .arguments = arguments(ranks), .runs = runs, .restart = true}, *site_);
    if (options_.slurm.no_submit)
      return say("written; submit it with: sbatch " + shell_quoted({folder / SlurmJob::script_name}));
    try {
      say(submit_job(folder, *site_));
    } catch (const Error& refusal) {
      replace_file(folder / SlurmJob::log_name, std::string(refusal.what()) + '\n');
      record_failure(study_, ranks, static_cast<int>(refusal.status()));
      say("refused by Slurm");
    }
  }

 private:
  MeshSource mesh_for(int ranks) const {
    return study_.weak ? weak_mesh(input_.mesh(), statistics_.front().counts.dimension(), study_.base_ranks, ranks)
                       : input_.mesh();
  }

  void check_point(int ranks) const {
    if (ranks < study_.base_ranks)
      throw input_error({},
                        fmt::format("a weak study that starts at {} ranks cannot have {}", study_.base_ranks, ranks),
                        "List the fewest ranks first: the case is the size for them.");
    const Plan plan = plan_run(input_, statistics_, mesh_for(ranks), ranks, on_gpu_);
    for (const std::string& warning : plan.warnings)
      log::notice(fmt::format("on {}, {}", counted(ranks, "rank"), warning));
    if (const auto cores = static_cast<int>(std::thread::hardware_concurrency());
        !site_ && ranks > cores && !std::getenv("SLURM_JOB_ID"))
      log::notice(fmt::format("this machine has {}: if {} ranks share them, their times say little",
                              counted(cores, "core"), ranks));
    if (!study_.weak) return;
    const Plan base = plan_run(input_, statistics_, input_.mesh(), study_.base_ranks, on_gpu_);
    if (const auto load = static_cast<double>(plan.cells * base.ranks / (base.cells * ranks)); load < 0.99)
      log::notice(fmt::format("on {} ranks, each has {:.0f}% of the first point's cells a rank: {}", ranks, 100 * load,
                              input_.mesh().box ? "a box only doubles" : "a mesh file only grows by refinement"));
  }

  /// Of `lobatto run`, in the point's folder.
  Words arguments(int ranks) const {
    Words words{fs::path("..") / ScalingStudy::case_name, "--backend", study_.backend, "--set", "estimate=none"};
    if (const MeshSource mesh = mesh_for(ranks); study_.weak && mesh.box) {
      std::string cells;
      for (const int count : mesh.box->cells) cells += (cells.empty() ? "" : ", ") + std::to_string(count);
      words.insert(words.end(), {"--set", "mesh.box.cells=[" + cells + "]"});
    } else if (study_.weak) {
      words.insert(words.end(), {"--set", "mesh.refine=" + std::to_string(mesh.refine)});
    }
    if (!study_.petsc_options.empty()) words.emplace_back("--");
    words.insert(words.end(), study_.petsc_options.begin(), study_.petsc_options.end());
    return words;
  }

  const ScaleOptions& options_;
  StagedCase input_;
  std::vector<CaseStatistics> statistics_;
  bool on_gpu_ = false;
  Words launcher_;
  std::optional<Site> site_;
  std::optional<FolderClaim> claim_;
  ScalingStudy study_;
};

void log_study(const ScalingStudy& study, const std::vector<StudyPoint>& points) {
  if (std::any_of(points.begin(), points.end(), [](const StudyPoint& point) { return point.runs > 0; })) {
    log::info("\n  ranks             DoFs  iterations     seconds  efficiency   whole job");
    for (const StudyPoint& point : points)
      if (point.runs > 0)
        log::info(fmt::format("{:7} {:>16} {:11} {:11.4g} {:10.0f}% {:11.4g}{}", point.ranks, grouped(point.dofs),
                              point.iterations, point.seconds, 100 * point.efficiency, point.job_seconds,
                              point.includes_launch ? "" : " without launch and exit"));
    log::info('\n' + efficiency_limit(study, points));
  }
  log::info(fmt::format("The page is {}, and each run that finishes adds to it.",
                        (study.folder / ScalingStudy::page_name).string()));
}

/// Ends as the first failed run did.
void throw_failures(const ScalingStudy& study, std::vector<StudyPoint> points) {
  std::erase_if(points, [](const StudyPoint& point) { return point.failed_status == 0; });
  if (points.empty()) return;
  const StudyPoint& first = points.front();
  const bool is_ours = first.failed_status <= static_cast<int>(ExitStatus::out_of_resources);
  std::string reason = first.failure;
  if (const std::size_t at = reason.find(": error: "); at != std::string::npos) reason.erase(0, at + 9);
  throw Error(is_ours ? static_cast<ExitStatus>(first.failed_status) : ExitStatus::out_of_resources,
              {study.point_folder(first.ranks) / SlurmJob::log_name},
              fmt::format("{} failed; on {}, with status {}: {}", counted(std::ssize(points), "point"),
                          counted(first.ranks, "rank"), first.failed_status, reason),
              "The other points are kept: the same command runs only what is missing.");
}

ExitStatus collect_command(const fs::path& folder) {
  const std::optional<ScalingStudy> study = read_study(folder);
  if (!study)
    throw input_error({folder}, "there is no study here", "Name the --output folder of an earlier `lobatto scale`.");
  log_study(*study, collect_study(*study));
  return ExitStatus::done;
}

}  // namespace

ExitStatus scale_command(const ScaleOptions& options) {
  if (Communicator::world().size() > 1)
    throw input_error({}, "`lobatto scale` starts the ranks itself", "Run it without mpirun or srun.");
  if (!options.collect.empty()) {
    if (options.case_file.empty()) return collect_command(options.collect);
    throw input_error({}, "--collect takes no CASE", "Write: lobatto scale --collect DIR");
  }
  if (options.case_file.empty() || options.ranks.empty())
    throw input_error({}, "a study needs a CASE and --ranks", "Write, for one: lobatto scale case.yaml --ranks 1,2,4");

  const StudyDriver driver(options);
  std::vector<StudyPoint> points;
  for (const int ranks : std::set(options.ranks.begin(), options.ranks.end())) {
    driver.advance(ranks);
    points = collect_study(driver.study());
  }
  log_study(driver.study(), points);
  throw_failures(driver.study(), points);
  return ExitStatus::done;
}

}  // namespace lobatto
