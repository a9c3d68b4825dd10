#pragma once

#include <cstddef>

namespace lobatto {

/// Marks a phase of the run for as long as it lives: in PETSc's -log_view, and as a ROCTx and an NVTX range if those
/// libraries are installed. "Mesh", "Compile", "Setup", "Solve" and "Output" are PETSc's stages, whose times leave out
/// the stages inside them; other names are events. It neither communicates nor waits for the device, but every rank
/// must meet new names in the same order.
class Phase {
 public:
  /// `name` is a literal, of which -log_view shows 15 characters.
  explicit Phase(const char* name);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase();

  /// Adds a message that this rank sends to the open phases' counts.
  static void count_message(std::size_t bytes);

 private:
  int event_ = -1;  ///< none for a stage
};

}  // namespace lobatto
