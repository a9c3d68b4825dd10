#pragma once

#include <span>
#include <string>
#include <vector>

#include "backends/jit/kernel_files.h"

namespace lobatto {

/// Runs `command`, a C++ compiler's path and options, on `source`, and returns the shared library that it makes. Only
/// extern "C" symbols are exported. Throws KernelFailure.
std::string compile_library(std::vector<std::string> command, const std::string& source,
                            std::span<const KernelFile> headers);

/// Loads a shared library from memory, for good, and returns its dlopen handle. Throws KernelFailure.
void* load_library(const std::string& binary);

}  // namespace lobatto
