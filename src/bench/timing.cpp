#include "bench/timing.h"

#include <algorithm>
#include <vector>

#include "base/stopwatch.h"

namespace lobatto {

double median_seconds(Backend& backend, const std::function<void()>& work, Timing timing,
                      const std::function<void()>& reset) {
  const auto time_batch = [&](int calls) {
    if (reset) reset();
    backend.device().synchronize();
    backend.communicator().barrier();
    const Stopwatch clock;
    for (int call = 0; call < calls; ++call) work();
    backend.device().synchronize();
    return backend.communicator().max(clock.seconds()) / calls;
  };
  time_batch(1);
  const double batch_seconds = timing == Timing::quick ? 0.0015 : 0.005;  // long beside a synchronisation
  const int calls = static_cast<int>(std::clamp(batch_seconds / time_batch(2), 1.0, 20.0));
  std::vector<double> times(timing == Timing::quick ? 3 : 7);
  for (double& time : times) time = time_batch(calls);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace lobatto
