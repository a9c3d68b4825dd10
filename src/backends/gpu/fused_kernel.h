#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "backends/gpu/gpu_device.h"
#include "backends/term.h"

namespace lobatto {

/// One kernel that does all of a term. Its parameters are the term's arguments, the law and a pointer to the tables.
struct FusedKernel {
  std::string name;
  std::string source;
  std::vector<std::byte> tables;
  int cells = 0;  ///< this and the next two are of a block
  int threads = 0;
  int shared_bytes = 0;
  std::vector<bool> merges = {};  ///< whether each output takes a merged table; empty if none does
};

/// Starts compiling.
std::unique_ptr<TermKernels> make_fused_term(const TermSpec& spec, const FusedKernel& kernel,
                                             std::shared_ptr<GpuDevice> device);

}  // namespace lobatto
