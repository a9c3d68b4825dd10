#pragma once

#include "io/folder/output_folder.h"
#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// A run, as the code that stores its results sees it.
struct Job {
  const Case& input;
  const Mesh& mesh;
  Summary& summary;
  const OutputFolder* folder = nullptr;  ///< a dry run has none
  bool restart = false;                  ///< go on from the folder's checkpoint, if it has one
  bool overwrite = false;                ///< discard that checkpoint, though its run has not finished
};

}  // namespace lobatto
