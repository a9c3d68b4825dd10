#pragma once

#include <map>
#include <optional>
#include <string>

#include "backends/gpu/gpu_device.h"

namespace lobatto {

/// How far kernels were from the reference on this kind of card, in this run or an earlier one. Any change to the
/// text of kernels/ starts afresh.
class Verdicts {
 public:
  /// Reads the kernel cache, on the first rank. Collective.
  Verdicts(const std::string& kind_of_card, const Communicator& communicator);

  std::optional<double> find(const std::string& kernel) const;

  /// Keeps the difference for later runs too. It does not communicate.
  void record(const std::string& kernel, double difference, bool agrees);

 private:
  using Table = std::map<std::string, double>;

  std::string entry_name(bool agrees) const;

  std::string key_;
  bool speaks_for_kind_;  ///< this is the first rank, or its card is not like that rank's
  Table known_;           ///< by the kernel's digest
};

}  // namespace lobatto
