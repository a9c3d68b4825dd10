#include "problem/bench/timing.h"

#include <algorithm>
#include <array>

#include "base/stopwatch.h"

namespace lobatto {

double median_seconds(Backend& backend, const std::function<void()>& work, const std::function<void()>& reset) {
  const auto time_batch = [&](int calls) {
    reset();
    backend.device().synchronize();
    backend.communicator().barrier();
    const Stopwatch clock;
    for (int call = 0; call < calls; ++call) work();
    backend.device().synchronize();
    return backend.communicator().max(clock.seconds()) / calls;
  };
  time_batch(1);
  constexpr double batch_seconds = 0.005;  // long against a synchronisation
  const int calls = static_cast<int>(std::clamp(batch_seconds / time_batch(2), 1.0, 20.0));
  std::array<double, 7> times{};
  for (double& time : times) time = time_batch(calls);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace lobatto
