// Checks that keep a run from destroying what is in its output folder. They change nothing, and are not collective.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "model/case/staged_case.h"

namespace lobatto {

/// Throws an input Error if the folder has an unfinished run's checkpoint, unless this run will go on from it.
void require_no_unfinished_run(const StagedCase& input, const std::filesystem::path& output, bool restart);

struct InputFile {
  std::filesystem::path path;
  std::string kind;  ///< such as "mesh file"
  Place place;       ///< where it is named
};

/// Throws an input Error if an input is one of `at_risk`, under any name, or lies in a folder that is.
void require_inputs_spared(std::span<const InputFile> inputs, std::span<const std::filesystem::path> at_risk);

/// The mesh, the files that it includes, and the point files.
std::vector<InputFile> files_read_by(const StagedCase& input);

/// Checks every file that a run of the case reads against everything that it may replace, rename or remove in `output`.
void require_inputs_spared(const StagedCase& input, const std::filesystem::path& output);

}  // namespace lobatto
