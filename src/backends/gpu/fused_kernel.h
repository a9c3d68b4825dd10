#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "backends/array.h"
#include "backends/gpu/gpu_device.h"
#include "backends/term.h"

namespace lobatto {

/// One kernel that does all of a term. Its parameters are the term's arguments, the law and a pointer to the tables.
struct FusedKernel {
  std::string family;  ///< of the kernels that one header of kernels/ gives, such as "matrix cores"
  std::string name;
  std::string source;
  std::vector<std::byte> tables = {};
  int cells = 0;  ///< this and the next two are of a block
  int threads = 0;
  int shared_bytes = 0;
  std::vector<bool> merges = {};  ///< whether each output takes a merged table; empty if none does
};

class FusedTerm final : public TermKernels {
 public:
  /// Starts compiling.
  FusedTerm(const TermSpec& spec, const FusedKernel& kernel, std::shared_ptr<GpuDevice> device);

  void load() override;
  void apply(const TermArguments& arguments, const void* law) override;
  MergingBlock merging_block(std::size_t output) const override;

  const std::string& family() const { return family_; }
  const std::string& binary_key() const { return build_->key; }

 private:
  void launch(int blocks, const TermArguments& arguments, const void* law);

  std::shared_ptr<GpuDevice> device_;
  std::string family_;
  std::string name_;
  std::vector<std::byte> law_;
  Array<std::byte> tables_;
  int cells_;
  std::vector<bool> merges_;
  GpuKernel kernel_;
  std::shared_ptr<const Build> build_;
};

}  // namespace lobatto
