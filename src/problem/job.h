#pragma once

#include <optional>

#include "backends/backend.h"
#include "io/folder/output_folder.h"
#include "io/summary.h"
#include "problem/case/case.h"

namespace lobatto {

/// What an analysis is given. It fills in the summary's `dofs`, `converged`, `solver`, `eigenvalues` and `frequencies`,
/// adds to its set-up and solve times, and leaves the rest to a Recorder.
struct Job {
  const Case& input;
  const Mesh& mesh;
  Backend& backend;
  Summary& summary;
  const OutputFolder* folder = nullptr;
  /// There is no folder: return once the case and its Recorder are bound to the mesh, before any space is made.
  bool check_only = false;
  bool restart = false;    ///< go on from the folder's checkpoint, if it has one
  bool overwrite = false;  ///< discard that checkpoint, though its run has not finished
  /// Why the summary has not converged, if it is not for a linear solve. It is thrown once the summary is written.
  std::optional<Error> failure = std::nullopt;
};

/// Runs the analysis that the case asks for. Collective; so are its errors.
void run_analysis(Job& job);

}  // namespace lobatto
