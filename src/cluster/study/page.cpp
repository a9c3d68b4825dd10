#include "cluster/study/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/environment.h"
#include "base/text.h"
#include "base/wording.h"
#include "cluster/study/chart.h"

namespace lobatto {
namespace {

using Points = std::vector<StudyPoint>;

constexpr double useful_efficiency = 0.8;

constexpr const char* style_sheet = R"(
:root { color-scheme: light dark; --ink: #1c2430; --soft: #5b6675; --rule: #dde2e8; --paper: #fff; --blue: #0072b2; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #a3adba; --rule: #343c47; --paper: #161a20; --blue: #56b4e9; }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1040px;
       margin: 0 auto; padding: 20px; overflow-wrap: anywhere; }
h1 { font-size: 24px; margin: 0; } h2 { font-size: 16px; margin: 16px 0 4px; }
p { margin: 4px 0; color: var(--soft); } .limit { font-size: 18px; color: var(--ink); margin: 12px 0; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); gap: 0 32px; }
svg text { font-size: 12px; fill: var(--soft); } path { fill: none; } circle { fill: var(--blue); }
.grid { stroke: var(--rule); } .axis { stroke: var(--soft); }
.measured { stroke: var(--blue); stroke-width: 2; border-top: 2px solid var(--blue); }
.second { stroke: #009e73; stroke-width: 2; border-top: 2px solid #009e73; } circle.second { fill: #009e73; }
.ideal { stroke: var(--soft); stroke-dasharray: 6 4; border-top: 2px dashed var(--soft); }
.threshold { stroke: #d55e00; stroke-dasharray: 2 3; border-top: 2px dotted #d55e00; }
.legend { text-align: center; font-size: 13px; } .legend span { margin: 0 7px; white-space: nowrap; }
.legend i { display: inline-block; width: 18px; margin-right: 5px; vertical-align: middle; }
[class^=part] { fill: var(--fill); background: var(--fill); } i[class^=part] { height: 11px; }
.part0 { --fill: #999; } .part1 { --fill: #cc79a7; } .part2 { --fill: #e69f00; } .part3 { --fill: var(--blue); }
.part4 { --fill: #009e73; }
.table { overflow-x: auto; margin: 16px 0; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: right; padding: 4px 10px; border-bottom: 1px solid var(--rule); white-space: nowrap; }
td[colspan] { text-align: left; white-space: normal; color: var(--soft); } td.failed { color: #d55e00; }
)";

Points with_runs(Points points) {
  std::erase_if(points, [](const StudyPoint& point) { return point.runs == 0; });
  return points;
}

std::vector<double> column(const Points& points, const std::function<double(const StudyPoint&)>& figure) {
  std::vector<double> values(points.size());
  std::transform(points.begin(), points.end(), values.begin(), figure);
  return values;
}

std::string section(std::string_view heading, const std::string& chart) {
  return fmt::format("<section><h2>{}</h2>\n{}</section>\n", heading, chart);
}

std::string phase_chart(const Points& points) {
  std::vector<std::string> bars;
  std::vector<std::vector<double>> seconds;
  for (const StudyPoint& point : points) {
    bars.push_back(std::to_string(point.ranks));
    seconds.emplace_back(point.phases.begin(), point.phases.end());
  }
  return stacked_chart("ranks", "seconds", bars, {timed_phases.begin(), timed_phases.end()}, seconds);
}

std::string charts(const ScalingStudy& study, const Points& points) {
  using Style = ChartSeries::Style;
  const std::vector<double> ranks = column(points, &StudyPoint::ranks);
  const std::vector<double> sizes = column(points, &StudyPoint::dofs_per_rank);
  const auto level = [&](double value) { return std::vector(points.size(), value); };
  const ChartAxis by_ranks{"ranks", true, ranks};
  const double base = points.front().throughput();

  const std::string time =
      line_chart(by_ranks, {"seconds", !study.weak},
                 {{"ideal solve", Style::ideal, ranks,
                   column(points, [&](const auto& point) { return point.dofs_per_rank() / base; })},
                  {"solve", Style::measured, ranks, column(points, &StudyPoint::seconds)},
                  {"whole job", Style::second, ranks, column(points, &StudyPoint::job_seconds)}});
  const std::string efficiency = line_chart(
      by_ranks, {"efficiency, %"},
      {{"ideal", Style::ideal, ranks, level(100)},
       {"80%", Style::threshold, ranks, level(100 * useful_efficiency)},
       {"measured", Style::measured, ranks, column(points, [](const auto& point) { return 100 * point.efficiency; })}});
  const std::string throughput =
      line_chart({"DoFs a rank", true}, {"DoFs a rank and second"},
                 {{"80% of the first point's", Style::threshold, sizes, level(useful_efficiency * base)},
                  {"measured", Style::measured, sizes, column(points, &StudyPoint::throughput)}});
  return "<div class=\"charts\">\n" + section("Solve time and whole job", time) + section("Efficiency", efficiency) +
         section("Time by phase", phase_chart(points)) + section("Throughput against DoFs a rank", throughput) +
         "</div>\n";
}

std::string rows_of(const StudyPoint& point) {
  std::string rows;
  if (point.runs > 0)
    rows =
        fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{:.3g}<td>{:.3g} to {:.3g}<td>{:.3g}<td>{:.0f}%<td>{}\n",
                    point.ranks, grouped(point.dofs), grouped(std::llround(point.dofs_per_rank())), point.iterations,
                    point.seconds, point.fastest, point.slowest, point.job_seconds, 100 * point.efficiency, point.runs);
  const auto remark = [&](const char* style, const std::string& text) {
    rows += fmt::format("<tr><td>{}<td colspan=\"8\" class=\"{}\">{}\n", point.ranks, style, markup_text(text));
  };
  if (point.failed_status != 0)
    remark("failed", fmt::format("Failed with status {}. {}", point.failed_status, point.failure));
  if (rows.empty()) remark("", "No run has finished.");
  if (!point.includes_launch)
    remark("", "The whole job's time lacks the launch and exit of a run that was not timed from outside.");
  for (const std::string& fallback : point.fallbacks) remark("", "A slower path was taken: " + fallback);
  return rows;
}

}  // namespace

std::string efficiency_limit(const ScalingStudy& study, const Points& points) {
  const Points done = with_runs(points);
  if (done.size() < 2) return "Efficiency is known once two points have finished, and then where it falls to 80%.";
  const auto under = std::find_if(done.begin(), done.end(),
                                  [](const StudyPoint& point) { return point.efficiency < useful_efficiency; });
  const auto size = [&](const StudyPoint& point) {
    return study.weak ? static_cast<double>(point.dofs) : point.dofs_per_rank();
  };
  const char* unit = study.weak ? "DoFs" : "DoFs a rank";
  if (under == done.end())
    return fmt::format("Efficiency stays above 80% as far as {} {}, on {} ranks.",
                       grouped(std::llround(size(done.back()))), unit, done.back().ranks);
  const StudyPoint& over = under[-1];
  const double share = (over.efficiency - useful_efficiency) / (over.efficiency - under->efficiency);
  const double between = size(over) * std::pow(size(*under) / size(over), share);
  const double step = std::pow(10, std::max(std::floor(std::log10(between)) - 1, 0.0));
  return fmt::format("Efficiency falls to 80% at about {} {}, between {} and {} ranks.",
                     grouped(std::llround(step * std::round(between / step))), unit, over.ranks, under->ranks);
}

std::string study_page(const ScalingStudy& study, const Points& points) {
  const Points done = with_runs(points);
  std::set<std::string> machines;
  for (const StudyPoint& point : done) machines.insert(point.machines.begin(), point.machines.end());
  std::string about = fmt::format("lobatto {}", version());
  for (const std::string& machine : machines) about += "; " + machine;

  std::string page = fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} scaling of {1}</title><style>{2}</style></head>
<body><h1>{0} scaling of {1}</h1><p>{3}</p><p class="limit">{4}</p>
)",
                                 study.weak ? "Weak" : "Strong", markup_text(study.title), style_sheet,
                                 markup_text(about), efficiency_limit(study, points));
  if (!done.empty()) page += charts(study, done);
  page +=
      "<div class=\"table\"><table>\n<tr><th>ranks<th>DoFs<th>DoFs a rank<th>iterations<th>solve, s<th>range, s"
      "<th>whole job, s<th>efficiency<th>runs\n";
  for (const StudyPoint& point : points) page += rows_of(point);
  return page +
         "</table></div>\n<p>Times are the slowest rank's, and the median over the runs. The whole job is from the "
         "launcher's start to its exit, without the wait in a queue. Efficiency is DoFs solved a "
         "rank and second, over the first point's.</p>\n</body></html>\n";
}

}  // namespace lobatto
