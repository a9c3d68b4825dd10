#include "results/restart/folder_checks.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <map>
#include <optional>
#include <utility>

#include "io/folder/output_folder.h"
#include "mesh/load/load_mesh.h"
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

}  // namespace

void require_no_unfinished_run(const Case& input, const fs::path& output, bool restart) {
  if ((restart && input.has_steps) || !has_unfinished_checkpoint(output)) return;
  throw input_error({}, fmt::format("'{}' holds the checkpoint of a run that has not finished", output.string()),
                    fmt::format("To go on from it, {} --restart. To discard it and start afresh, use --overwrite. To "
                                "keep it, name another folder with --output.",
                                input.has_steps ? "add" : "run its own case, which has steps, with"));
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

std::vector<InputFile> files_read_by(const Case& input) {
  std::vector<InputFile> files;
  for (fs::path& file : readable_mesh_files(input.mesh))
    files.push_back({std::move(file), "mesh file", input.mesh.place});
  for (const auto& [file, place] : input.point_files) files.push_back({file, "point file", place});
  return files;
}

void require_inputs_spared(const Case& input, const fs::path& output) {
  if (std::error_code absent; !fs::is_directory(output, absent)) return;
  std::vector<fs::path> at_risk = files_at_risk(output);
  for (const auto& more : {result_files_in(output, input), checkpoint_files(output)})
    at_risk.insert(at_risk.end(), more.begin(), more.end());
  if (input.has_steps) at_risk.push_back(checkpoint_state_file(output));
  std::erase_if(at_risk, [](const fs::path& file) { return !inode_of(file); });
  if (at_risk.empty()) return;  // this saves searching the mesh for the files that it includes
  require_inputs_spared(files_read_by(input), at_risk);

  // The case file may be the folder's own completed case, which OutputFolder::stage_case does not replace.
  std::erase_if(at_risk,
                [&](const fs::path& file) { return file.extension() == ".yaml" && file == output / file.filename(); });
  require_inputs_spared(std::vector{InputFile{input.file, "case file", {input.file}}}, at_risk);
}

}  // namespace lobatto
