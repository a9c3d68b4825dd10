#include "operators/merged_table.h"

#include <algorithm>
#include <utility>

namespace lobatto {
namespace {

/// A block's entries of one node, as a linked list.
struct NodeRun {
  int node;
  int length;
  int first;
};

class BlockMerger {
 public:
  BlockMerger(int nodes, int threads, int steps)
      : threads_(threads), steps_(steps), run_of_(nodes, -1), by_length_(steps + 1), used_(threads) {}

  void merge(std::span<const int> entries, int* nodes, std::uint16_t* sources) {
    find_runs(entries);
    std::fill(used_.begin(), used_.end(), 0);
    // Long runs go first and short ones fill up. Like runs go to neighbouring threads, which then write together.
    int thread = 0;
    for (int length = steps_; length > 0; --length) {
      for (NodeRun run : by_length_[length])
        while (run.length > 0) {
          thread = with_room(thread, std::min(run.length, steps_));
          int place = 0;
          for (; run.length > 0 && used_[thread] < steps_; --run.length) {
            place = used_[thread]++ * threads_ + thread;
            sources[place] = static_cast<std::uint16_t>(std::exchange(run.first, next_[run.first]));
          }
          nodes[place] = run.node;
          thread = following(thread);
        }
      by_length_[length].clear();
    }
  }

 private:
  void find_runs(std::span<const int> entries) {
    runs_.clear();
    next_.resize(entries.size());
    for (int place = 0; place < std::ssize(entries); ++place) {
      if (entries[place] < 0) continue;
      int& number = run_of_[entries[place]];
      if (number < 0) {
        number = static_cast<int>(runs_.size());
        runs_.push_back({entries[place], 0, -1});
      }
      next_[place] = std::exchange(runs_[number].first, place);
      ++runs_[number].length;
    }
    for (const NodeRun& run : runs_) {
      run_of_[run.node] = -1;
      by_length_[std::min(run.length, steps_)].push_back(run);
    }
  }

  int following(int thread) const { return thread + 1 == threads_ ? 0 : thread + 1; }

  /// The next thread that has this many steps free, or else the one with the most, where the run is cut.
  int with_room(int thread, int wanted) const {
    int emptiest = thread;
    for (int tried = 0; tried < threads_; ++tried, thread = following(thread)) {
      if (used_[thread] + wanted <= steps_) return thread;
      if (used_[thread] < used_[emptiest]) emptiest = thread;
    }
    return emptiest;
  }

  int threads_;
  int steps_;
  std::vector<int> run_of_;  ///< each node, in the block at hand
  std::vector<NodeRun> runs_;
  std::vector<int> next_;
  std::vector<std::vector<NodeRun>> by_length_;
  std::vector<int> used_;  ///< of each thread's steps
};

}  // namespace

MergedTable merge_table(std::span<const int> table, int cell_nodes, const MergingBlock& block) {
  if (table.empty()) return {};
  const std::size_t entries = static_cast<std::size_t>(block.cells) * cell_nodes;
  const std::size_t steps = (entries + block.threads - 1) / block.threads;
  const std::size_t room = steps * block.threads;
  const std::size_t blocks = (table.size() + entries - 1) / entries;
  MergedTable merged{std::vector<int>(blocks * room, -1), std::vector<std::uint16_t>(blocks * room)};
  BlockMerger merger(*std::max_element(table.begin(), table.end()) + 1, block.threads, static_cast<int>(steps));
  for (std::size_t i = 0; i < blocks; ++i)
    merger.merge(table.subspan(i * entries, std::min(entries, table.size() - i * entries)), &merged.nodes[i * room],
                 &merged.sources[i * room]);
  return merged;
}

}  // namespace lobatto
