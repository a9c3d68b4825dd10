// The part of the summary that a checkpoint holds.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/checkpoint/checkpoint_file.h"
#include "io/output_file.h"
#include "io/summary.h"

namespace lobatto {

template <class T>
std::string as_bytes(const std::vector<T>& numbers) {
  return std::string(bytes_of<T>(numbers));
}

template <class T>
std::vector<T> numbers_in(const std::string& bytes) {
  std::vector<T> numbers(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), numbers.size() * sizeof(T), reinterpret_cast<char*>(numbers.data()));
  return numbers;
}

/// Adds the summary's `solver` and solve time, and whether the step is the run's last.
void add_totals(const Summary& summary, bool is_last, CheckpointEntries& entries);

/// Reads the totals back into the summary. Throws an Error if they are incomplete.
void take_totals(const CheckpointFile& file, Summary& summary);

/// Whether the checkpoint may be of its run's last step. Those of version 0.1.0 do not say, so any of them may be.
bool may_be_last_step(const CheckpointFile& file);

}  // namespace lobatto
