#pragma once

#include <vector>

namespace lobatto::direct {

/// CHOLMOD and MUMPS are steered by settings of the whole process. While this lives, those are as we want them.
class PackageSettings {
 public:
  explicit PackageSettings(bool is_distributed);
  PackageSettings(const PackageSettings&) = delete;
  PackageSettings& operator=(const PackageSettings&) = delete;
  ~PackageSettings();

 private:
  /// Unless the user has given another value.
  void set_option(const char* name, const char* value);

  std::vector<const char*> options_;
  int openmp_levels_ = -1;
  int openmp_threads_ = 1;
};

}  // namespace lobatto::direct
