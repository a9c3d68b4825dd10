#include "results/restart/folder_checks.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "io/folder/output_folder.h"
#include "io/folder/stage_folders.h"
#include "io/sweep/progress_file.h"
#include "mesh/load/load_mesh.h"
#include "model/earlier/earlier_run.h"
#include "results/recorder.h"
#include "results/restart/checkpoint_folder.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// Identifies a file, whichever name or link leads to it.
using Inode = std::pair<dev_t, ino_t>;

std::optional<Inode> inode_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return Inode{status.st_dev, status.st_ino};
}

/// The file and the folders around it, both as it is named and with its links resolved.
std::vector<fs::path> with_its_folders(const fs::path& file) {
  std::vector<fs::path> paths;
  std::error_code absent;
  for (fs::path path : {file, fs::canonical(file, absent)})
    for (; path.has_relative_path(); path = path.parent_path()) paths.push_back(path);
  return paths;
}

/// A fault in the mesh is left for its reader to report.
std::vector<fs::path> readable_mesh_files(const MeshSource& mesh) {
  if (std::error_code absent; !fs::is_regular_file(mesh.file, absent)) return {};
  try {
    return mesh_files(mesh);
  } catch (const Error&) {
    return {mesh.file};
  }
}

/// Whether a restart of the case would look at this one of unfinished_run_files.
bool goes_on_from(const fs::path& file, const StagedCase& input, const fs::path& output) {
  if (file.filename() == saved_stage_file({}).filename()) return input.has_stages();
  return std::ranges::any_of(input.stages, [&](const CaseStage& stage) {
    return stage.input.has_steps && file == checkpoint_state_file(stage.folder_in(output));
  });
}

/// All that a run of the case may replace, rename or remove, and that is there now.
std::vector<fs::path> files_at_risk_from(const StagedCase& input, const fs::path& output) {
  std::vector files{output / layout::summary, output / layout::stage_list};
  const auto add = [&](const std::vector<fs::path>& more) { files.insert(files.end(), more.begin(), more.end()); };
  std::set folders{output};
  for (const std::string& name : stage_folders_in(output)) folders.insert(output / name);
  for (const CaseStage& stage : input.stages) {
    const fs::path folder = stage.folder_in(output);
    if (std::error_code absent; !fs::is_directory(folder, absent)) continue;
    folders.insert(folder);
    add(result_files_in(folder, stage.input));
    if (stage.input.has_steps) files.push_back(checkpoint_state_file(folder));
  }
  for (const fs::path& folder : folders) {
    add(files_at_risk(folder));
    add(checkpoint_files(folder));
    if (folder != output) files.push_back(saved_stage_file(folder));
  }
  std::erase_if(files, [](const fs::path& file) { return !inode_of(file); });
  return files;
}

}  // namespace

void require_no_unfinished_run(const StagedCase& input, const fs::path& output, bool restart) {
  const std::vector<fs::path> files = unfinished_run_files(output);
  const bool can_go_on =
      std::ranges::all_of(files, [&](const fs::path& file) { return goes_on_from(file, input, output); });
  if (files.empty() || (restart && can_go_on)) return;
  const bool is_of_stage = files.front() != checkpoint_state_file(output);
  const char* const with_own_case = files.front() == sweep_progress_file(output)
                                        ? "run its own case, with the same sweep, with"
                                    : is_of_stage ? "run its own case, with the same stages, with"
                                                  : "run its own case, which has steps, with";
  throw input_error({}, fmt::format("'{}' holds the checkpoint of a run that has not finished", output.string()),
                    fmt::format("To go on from it, {} --restart. To discard it and start afresh, use --overwrite. To "
                                "keep it, name another folder with --output.",
                                can_go_on ? "add" : with_own_case));
}

void require_inputs_spared(std::span<const InputFile> inputs, std::span<const fs::path> at_risk) {
  std::map<Inode, const InputFile*> needed;
  for (const InputFile& input : inputs)
    for (const fs::path& path : with_its_folders(input.path))
      if (const std::optional<Inode> inode = inode_of(path)) needed.emplace(*inode, &input);
  for (const fs::path& file : at_risk) {
    const std::optional<Inode> inode = inode_of(file);
    const auto found = inode ? needed.find(*inode) : needed.end();
    if (found == needed.end()) continue;
    const InputFile& input = *found->second;
    throw input_error(
        input.place,
        fmt::format("a result would replace an input: the run may replace or remove '{}', which {} the {} "
                    "'{}'",
                    file.string(), fs::is_directory(file) ? "holds" : "is", input.kind, input.path.string()),
        "Name another folder with --output, or give the case a copy of the file under another name.");
  }
}

std::vector<InputFile> files_read_by(const StagedCase& input) {
  std::vector<InputFile> files;
  for (fs::path& file : readable_mesh_files(input.mesh()))
    files.push_back({std::move(file), "mesh file", input.mesh().place});
  for (const CaseStage& stage : input.stages)
    for (const auto& [file, place] : stage.input.point_files) files.push_back({file, "point file", place});
  for (const CaseStage& stage : input.stages)
    for (const Value* entry : entries_from_runs(stage.input.document))
      for (fs::path& file : files_of_run(*entry)) files.push_back({std::move(file), "field file", entry->place});
  return files;
}

void require_inputs_spared(const StagedCase& input, const fs::path& output) {
  if (std::error_code absent; !fs::is_directory(output, absent)) return;
  std::vector<fs::path> at_risk = files_at_risk_from(input, output);
  if (at_risk.empty()) return;  // this saves searching the mesh for the files that it includes
  require_inputs_spared(files_read_by(input), at_risk);

  // The case file may be the folder's own completed case, which OutputFolder::stage_case does not replace.
  std::erase_if(at_risk,
                [&](const fs::path& file) { return file.extension() == ".yaml" && file == output / file.filename(); });
  require_inputs_spared(std::vector{InputFile{input.file, "case file", {input.file}}}, at_risk);
}

}  // namespace lobatto
