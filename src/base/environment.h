#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace lobatto {

std::string_view version();

/// Prints on this rank, whichever it is.
void print_error(const Error& error);

/// MPI and PETSc, for as long as it lives. One for each process.
class Environment {
 public:
  explicit Environment(const std::vector<std::string>& petsc_options = {});
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

 private:
  std::vector<std::string> arguments_;  // PETSc keeps pointers to these
  std::vector<char*> pointers_;
};

/// Runs `work` in an Environment and returns the process's exit status. An error is printed once, whichever ranks
/// threw it; ranks that are left waiting for those are stopped.
int guarded_main(const std::function<ExitStatus()>& work, const std::vector<std::string>& petsc_options = {});

}  // namespace lobatto
