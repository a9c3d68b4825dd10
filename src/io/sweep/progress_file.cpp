// The file has a line of JSON for the sweep, one for each settled point, and one at the end. Lines are only appended,
// so a kill can at worst cut the last one short.
#include "io/sweep/progress_file.h"

#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/file_contents.h"
#include "base/text.h"
#include "io/folder/file_moves.h"
#include "io/folder/layout.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

using ProgressLine = nlohmann::ordered_json;

constexpr int progress_format = 1;

std::string text_of_line(const ProgressLine& line) {
  return line.dump(-1, ' ', false, ProgressLine::error_handler_t::replace) + '\n';
}

std::string line_of_point(std::size_t point, const PointResult& result) {
  return text_of_line({{"point", point},
                       {"converged", result.status == PointStatus::converged},
                       {"inaccurate", result.status == PointStatus::inaccurate},
                       {"error", result.error},
                       {"cells", result.cells},
                       {"summary", result.summary}});
}

void append_line(const std::filesystem::path& output, const std::string& text) {
  OutputFile file(sweep_progress_file(output), OutputFile::Mode::extend);
  file.append(text);
  file.close();
}

Error unusable_progress(const std::filesystem::path& file, std::string_view fault) {
  return input_error({file.string()}, fmt::format("the sweep's progress {}", fault),
                     "To start afresh, use --overwrite, or name another folder with --output.");
}

void take_progress_line(const ProgressLine& line, SweepProgress& progress) {
  if (line.contains("finished")) {
    progress.is_finished = true;
    return;
  }
  PointResult& result = progress.points[line.at("point").get<std::size_t>()];
  result.status = line.at("converged").get<bool>() ? PointStatus::converged : PointStatus::diverged;
  if (line.value("inaccurate", false)) result.status = PointStatus::inaccurate;
  line.at("error").get_to(result.error);
  line.at("cells").get_to(result.cells);
  line.at("summary").get_to(result.summary);
}

}  // namespace

std::filesystem::path sweep_progress_file(const std::filesystem::path& output) {
  return output / layout::checkpoint / "sweep.jsonl";
}

std::optional<SweepProgress> read_sweep_progress(const std::filesystem::path& output) {
  const std::filesystem::path file = sweep_progress_file(output);
  if (!is_present(file)) return std::nullopt;
  const std::vector<std::string> lines = split(contents_of(file), '\n');
  try {
    const ProgressLine header = ProgressLine::parse(lines.front());
    if (const int format = header.at("format"); format != progress_format)
      throw unusable_progress(file, fmt::format("has format {}, and this lobatto reads {}", format, progress_format));
    SweepProgress progress{header.at("fingerprint"), header.at("job")};
    for (std::size_t i = 1; i + 1 < lines.size(); ++i) take_progress_line(ProgressLine::parse(lines[i]), progress);
    return progress;
  } catch (const nlohmann::json::exception&) {
    throw unusable_progress(file, "is damaged");
  }
}

bool has_unfinished_sweep(const std::filesystem::path& output) {
  try {
    const std::optional<SweepProgress> progress = read_sweep_progress(output);
    return progress && !progress->is_finished;
  } catch (const Error&) {
    return true;
  }
}

void begin_sweep_progress(const std::filesystem::path& output, const SweepProgress& progress) {
  // A job script tells this file from a later one by its first bytes, so the time comes early.
  std::string text = text_of_line({{"format", progress_format},
                                   {"begun", std::chrono::system_clock::now().time_since_epoch().count()},
                                   {"fingerprint", progress.fingerprint},
                                   {"job", progress.job}});
  for (const auto& [point, result] : progress.points) text += line_of_point(point, result);
  std::filesystem::create_directory(output / layout::checkpoint);
  replace_file(sweep_progress_file(output), text);
}

void add_to_sweep_progress(const std::filesystem::path& output, std::size_t point, const PointResult& result) {
  append_line(output, line_of_point(point, result));
}

void finish_sweep_progress(const std::filesystem::path& output) {
  append_line(output, text_of_line({{"finished", true}}));
}

}  // namespace lobatto
