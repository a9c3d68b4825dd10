#include "cluster/study/points.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/file_contents.h"
#include "base/text.h"
#include "cluster/slurm/job_script.h"
#include "cluster/study/launch_times.h"
#include "cluster/study/page.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

/// As a point of its own. A summary that is damaged is as good as none, and its run is made again.
std::optional<StudyPoint> read_run(const ScalingStudy& study, int ranks, int repeat) {
  try {
    const std::filesystem::path folder = study.point_folder(ranks) / ScalingStudy::run_name(repeat);
    const auto summary = nlohmann::json::parse(contents_of(folder / "summary.json"));
    if (summary.at("status") != "converged" || summary.at("ranks") != ranks) return std::nullopt;
    StudyPoint run;
    run.dofs = summary.at("dofs");
    run.iterations = summary.at("solver").at("iterations");
    run.seconds = std::max(summary.at("seconds").at("solve").get<double>(), 1e-9);  // it is a divisor
    for (std::size_t i = 0; i < timed_phases.size(); ++i) run.phases[i] = summary.at("seconds").at(timed_phases[i]);
    const std::optional<double> from_outside = launch_to_exit_seconds(folder);
    run.includes_launch = from_outside.has_value();
    // After a restart, the total is of the last start alone, and may be less than the solve time.
    run.job_seconds = from_outside.value_or(std::max(summary.at("seconds").at("total").get<double>(), run.seconds));
    for (const auto& device : summary.at("devices"))
      run.machines.insert(summary.at("backend").get<std::string>() + " on " + device.get<std::string>());
    summary.at("fallbacks").get_to(run.fallbacks);
    return run;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

template <class Figure>
double median_of(const std::vector<StudyPoint>& runs, const Figure& figure) {
  std::vector<double> values(runs.size());
  std::transform(runs.begin(), runs.end(), values.begin(), figure);
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Ours with its remedy, or else how the log begins: a launcher says what is wrong first.
std::string error_in(const std::string& log) {
  constexpr std::size_t most = 400;
  std::vector<std::string> lines = split(log, '\n');
  std::erase_if(lines, [](const std::string& line) { return line.find_first_not_of("- ") == std::string::npos; });
  auto first = std::find_if(lines.begin(), lines.end(),
                            [](const std::string& line) { return line.find(": error: ") != std::string::npos; });
  if (first == lines.end()) first = lines.begin();
  std::string text;
  for (auto line = first; line != lines.end() && line < first + 2; ++line)
    text.append(text.empty() ? "" : " ").append(*line, line->find_first_not_of(' '), most);
  return text;
}

std::vector<StudyPoint> read_points(const ScalingStudy& study) {
  std::vector<StudyPoint> points;
  double base = 0;
  for (const int ranks : study.ranks) {
    StudyPoint& point = points.emplace_back(read_point(study, ranks));
    if (point.runs == 0) continue;
    if (base == 0) base = point.throughput();
    point.efficiency = point.throughput() / base;
  }
  return points;
}

std::string study_table(const std::vector<StudyPoint>& points) {
  std::string text = "ranks,dofs,iterations,seconds,efficiency,job_seconds,includes_launch\n";
  for (const StudyPoint& point : points)
    if (point.runs > 0)
      text += fmt::format("{},{},{},{},{},{},{:d}\n", point.ranks, point.dofs, point.iterations, point.seconds,
                          point.efficiency, point.job_seconds, point.includes_launch);
  return text;
}

}  // namespace

bool is_finished(const ScalingStudy& study, int ranks, int repeat) {
  return read_run(study, ranks, repeat).has_value();
}

StudyPoint read_point(const ScalingStudy& study, int ranks) {
  const std::filesystem::path folder = study.point_folder(ranks);
  std::vector<StudyPoint> runs;
  for (int repeat = 1; repeat <= study.repeats || std::filesystem::exists(folder / ScalingStudy::run_name(repeat));
       ++repeat)
    if (std::optional<StudyPoint> run = read_run(study, ranks, repeat)) runs.push_back(std::move(*run));

  StudyPoint point;
  point.ranks = ranks;
  point.runs = static_cast<int>(runs.size());
  point.failed_status =
      static_cast<int>(std::strtol(contents_of(folder / ScalingStudy::failure_name).c_str(), nullptr, 10));
  if (point.failed_status != 0) point.failure = error_in(contents_of(folder / SlurmJob::log_name));
  if (runs.empty()) return point;

  point.dofs = runs.front().dofs;
  point.iterations = static_cast<std::int64_t>(median_of(runs, [](const auto& run) { return 1.0 * run.iterations; }));
  point.seconds = point.fastest = point.slowest = median_of(runs, [](const auto& run) { return run.seconds; });
  point.job_seconds = median_of(runs, [](const auto& run) { return run.job_seconds; });
  for (std::size_t i = 0; i < timed_phases.size(); ++i)
    point.phases[i] = median_of(runs, [i](const auto& run) { return run.phases[i]; });
  for (StudyPoint& run : runs) {
    point.fastest = std::min(point.fastest, run.seconds);
    point.slowest = std::max(point.slowest, run.seconds);
    point.includes_launch = point.includes_launch && run.includes_launch;
    point.machines.merge(run.machines);
    point.fallbacks.merge(run.fallbacks);
  }
  return point;
}

std::vector<StudyPoint> collect_study(const ScalingStudy& study) {
  // Another job may finish and write between our reading and our writing, so we read again after it.
  for (std::vector<StudyPoint> points = read_points(study);;) {
    replace_file(study.folder / ScalingStudy::table_name, study_table(points));
    replace_file(study.folder / ScalingStudy::page_name, study_page(study, points));
    std::vector<StudyPoint> now = read_points(study);
    if (now == points) return points;
    points = std::move(now);
  }
}

}  // namespace lobatto
