#include "backends/fused/bank_conflicts.h"

#include <algorithm>
#include <utility>

#include "backends/grouping.h"

namespace lobatto {
namespace {

class PassCounter {
 public:
  explicit PassCounter(int banks) : mask_(banks - 1) {}

  void add_thread(int place) {
    if (place >= 0) worst_ = std::max(worst_, ++hits_[place & mask_]);
    if ((++threads_ & mask_) != 0) return;
    total_ += std::exchange(worst_, 0);
    hits_.fill(0);
  }
  int passes() const { return total_ + worst_; }

 private:
  int mask_;
  std::array<int, 32> hits_{};
  int threads_ = 0;
  int worst_ = 0;
  int total_ = 0;
};

}  // namespace

int bank_passes(const std::array<Sweep, 4>& sweeps, int banks) {
  PassCounter counter(banks);
  for (int d = 0; d < sweeps[3].count; ++d)
    for (int c = 0; c < sweeps[2].count; ++c)
      for (int b = 0; b < sweeps[1].count; ++b)
        for (int a = 0; a < sweeps[0].count; ++a)
          counter.add_thread(a * sweeps[0].stride + b * sweeps[1].stride + c * sweeps[2].stride + d * sweeps[3].stride);
  return counter.passes();
}

int bank_passes(const std::vector<int>& places, int banks) {
  PassCounter counter(banks);
  for (const int place : places) counter.add_thread(place);
  return counter.passes();
}

std::vector<int> spread_over_banks(const std::vector<int>& places, int banks) {
  // The k-th place in a bank goes to the k-th group. What a crowded bank has left over fills the last gaps.
  const int groups = groups_of(std::ssize(places), banks);
  std::vector<int> spread(static_cast<std::size_t>(groups) * banks, -1);
  std::array<int, 32> taken{};
  std::vector<int> left_over;
  for (const int place : places) {
    const int bank = place & (banks - 1);
    if (taken[bank] < groups) {
      spread[taken[bank]++ * banks + bank] = place;
    } else {
      left_over.push_back(place);
    }
  }
  auto gap = spread.rbegin();
  for (const int place : left_over) *(gap = std::find(gap, spread.rend(), -1)) = place;
  return spread;
}

}  // namespace lobatto
