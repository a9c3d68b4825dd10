#include "results/restart/saved_series.h"

#include <sstream>

#include "results/restart/checkpoint_folder.h"
#include "results/restart/saved_totals.h"

namespace lobatto {

SavedSeries::SavedSeries(const Job& job)
    : communicator_(job.mesh.communicator),
      log_(checkpoint_log_file(job.folder->path())),
      kept_(job.folder->staging(), job.folder->path() / layout::checkpoint) {
  for (const SamplesEntry& entry : job.input.output.samples) tables_.push_back(entry.name + ".csv");
}

void SavedSeries::save(const Recorder::Progress& progress, CheckpointEntries& entries) {
  std::vector<double> times;
  std::string names;
  for (const vtk::Frame& frame : std::span(progress.frames).subspan(logged_.frames)) {
    times.push_back(frame.time);
    names += frame.file + '\n';
  }
  entries["series log"] =
      log_.append({{"history", progress.history.substr(logged_.history)},
                   {"frame times", as_bytes(times)},
                   {"frame files", names},
                   {"files", kept_.keep_frames(std::span(progress.frame_files).subspan(logged_.frame_files))}});
  logged_ = {progress.history.size(), progress.frames.size(), progress.frame_files.size()};
  entries["tables"] = kept_.keep_tables(std::span(tables_).first(progress.sample_bytes.size()));
  entries["sample bytes"] = as_bytes(progress.sample_bytes);
  if (!progress.extremes.empty()) entries["extremes"] = as_bytes(progress.extremes);
}

Recorder::Progress SavedSeries::restore(const CheckpointFile& file) {
  // Version 0.1.0 had no log: each state held those entries whole, with the tables among the files.
  const bool has_log = file.entries().contains("series log");
  Recorder::Progress progress{.sample_bytes = numbers_in<std::int64_t>(file.entry("sample bytes"))};
  if (progress.sample_bytes.size() > tables_.size()) throw damaged_checkpoint(file.path(), "it has other samples");
  if (file.entries().contains("extremes")) progress.extremes = numbers_in<RunningExtreme>(file.entry("extremes"));
  CheckpointEntries series;
  on_root(communicator_, [&] {
    if (has_log) {
      series = log_.read_to(file.entry("series log"));
      series["files"] += file.entry("tables");
    } else {
      for (const char* name : {"history", "frame times", "frame files", "files"}) series[name] = file.entry(name);
    }
    progress.frame_files = kept_.bring_back(series["files"]);
  });
  for (const char* name : {"history", "frame times", "frame files"}) communicator_.broadcast(series[name]);

  progress.history = std::move(series["history"]);
  std::istringstream names(series["frame files"]);
  for (const double time : numbers_in<double>(series["frame times"]))
    std::getline(names, progress.frames.emplace_back(vtk::Frame{time, {}}).file);
  if (has_log) logged_ = {progress.history.size(), progress.frames.size(), progress.frame_files.size()};
  return progress;
}

void SavedSeries::remove_strays() const {
  for (const std::filesystem::path& file : kept_.others()) std::filesystem::remove(file);
}

}  // namespace lobatto
