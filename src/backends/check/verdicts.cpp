#include "backends/check/verdicts.h"

#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include "backends/jit/disk_cache.h"
#include "backends/jit/kernel_files.h"

namespace lobatto {

Verdicts::Verdicts(const std::string& kind_of_card, const Communicator& communicator) {
  std::string all = "verdicts, format 1, for " + kind_of_card;
  for (const KernelFile& file : kernel_files()) all += file.text;
  key_ = digest(all);
  std::string first_key = key_;
  communicator.broadcast(first_key);
  speaks_for_kind_ = communicator.is_root() || first_key != key_;

  std::string lines;
  if (const DiskCache cache; speaks_for_kind_)
    lines = cache.find(entry_name(true)).value_or("") + cache.find(entry_name(false)).value_or("");
  std::string first_lines = lines;
  communicator.broadcast(first_lines);
  std::istringstream words(speaks_for_kind_ ? lines : first_lines);
  for (std::string kernel, difference; words >> kernel >> difference;)
    known_[kernel] = std::strtod(difference.c_str(), nullptr);
}

/// Any rank records what differs. That has an entry of its own, so that the first rank's agreement cannot replace it.
std::string Verdicts::entry_name(bool agrees) const { return digest(key_ + (agrees ? " agree" : " differ")); }

std::optional<double> Verdicts::find(const std::string& kernel) const {
  const auto found = known_.find(digest(kernel));
  return found == known_.end() ? std::nullopt : std::optional(found->second);
}

void Verdicts::record(const std::string& kernel, double difference, bool agrees) {
  known_[digest(kernel)] = difference;
  if (agrees && !speaks_for_kind_) return;
  // If two jobs write at once, a line may be lost, and its kernel is then checked again.
  const DiskCache cache;
  cache.store(entry_name(agrees),
              cache.find(entry_name(agrees)).value_or("") + fmt::format("{} {:.3g}\n", digest(kernel), difference));
}

}  // namespace lobatto
