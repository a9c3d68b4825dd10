#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>

#include "backends/backend.h"
#include "io/summary.h"
#include "model/case/staged_case.h"

namespace lobatto {

/// The mesh and the backend, which any number of stages and cases may use in turn. All but the accessors is collective,
/// and throws on every rank.
class Workspace {
 public:
  /// Starts the GPU on another thread, so that it is ready once the mesh has been loaded.
  Workspace(std::string backend_name, const Communicator& communicator);

  /// Loads the case's mesh in place of any other, opens the backend if it is not open yet, and logs both.
  void load(const StagedCase& input);

  const Mesh& mesh() const { return *mesh_; }
  Backend& backend() const { return *backend_; }

  /// Fills in what the case, the mesh and the backend say. The mesh is the workspace's, or a refinement of it. The
  /// first summary after load() gets the time that it took.
  void begin_summary(Summary& summary, const Case& input, const Mesh& mesh);

  /// Adds the fallbacks, the memory, and the wait for the compiler since the last call. Turns this rank's times into
  /// the slowest rank's.
  void finish_summary(Summary& summary, double total_seconds);

 private:
  std::string backend_name_;
  Communicator communicator_;
  std::future<void> device_;
  std::optional<Mesh> mesh_;
  std::unique_ptr<Backend> backend_;
  Summary common_;  ///< what all summaries begin with
  double counted_compile_seconds_ = 0;
};

/// What load_case_mesh needs to know of all the stages, as one case.
Case mesh_user_of(const StagedCase& input);

}  // namespace lobatto
