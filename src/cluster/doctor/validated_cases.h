// Cases of configs/ with known answers, which the program carries so that a site can run them anywhere.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "backends/jit/kernel_files.h"
#include "base/communicator.h"

namespace lobatto {

struct CaseCheck {
  std::string path;  ///< a JSON pointer into the summary
  double reference = 0;
  double tolerance = 0;  ///< relative, or absolute where the reference is 0
  double result = 0;

  double error() const;
};

struct CaseOutcome {
  std::string name;
  std::vector<CaseCheck> checks;
  std::string failure{};  ///< empty if it passed
  std::string summary{};  ///< the text of summary.json, if the run ended well
  double seconds = 0;
};

/// Writes the cases to `folder`, and solves each on all ranks. Collective; the outcomes are whole on rank 0.
void try_cases(const std::string& backend_name, const std::filesystem::path& folder, const Communicator& communicator,
               const std::function<void(const CaseOutcome&)>& report);

std::span<const KernelFile> validated_case_files();

}  // namespace lobatto
