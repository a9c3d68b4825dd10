#include "backends/jit/compiler.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <map>
#include <thread>
#include <utility>

#include "backends/jit/disk_cache.h"
#include "backends/jit/kernel_files.h"
#include "backends/jit/workers.h"
#include "base/log.h"
#include "base/phase.h"

namespace lobatto {
namespace {

using Clock = std::chrono::steady_clock;

/// The least `value`. MPI's own waiting spins, and would take cores from the compilers.
int idle_min(const Communicator& ranks, int value) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, ranks.handle(), &request);
  const auto end_of_spinning = Clock::now() + std::chrono::milliseconds(1);
  for (int complete = 0; MPI_Request_get_status(request, &complete, MPI_STATUS_IGNORE), !complete;)
    if (Clock::now() > end_of_spinning) std::this_thread::sleep_for(std::chrono::microseconds(500));
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return value;
}

/// A new communicator of the ranks that have this `identity`.
Communicator ranks_alike(const Communicator& all, const std::string& identity) {
  const int none = all.size();
  int lowest_alike = none;
  while (true) {
    const int speaker = all.min(lowest_alike == none ? all.rank() : none);
    if (speaker == none) break;
    std::string heard = identity;
    all.broadcast(heard, speaker);
    if (heard == identity) lowest_alike = speaker;
  }
  MPI_Comm alike = MPI_COMM_NULL;
  MPI_Comm_split(all.handle(), lowest_alike, all.rank(), &alike);
  return Communicator(alike);
}

/// Each rank's own, but a bad one is an error on all of them.
std::uintmax_t agreed_cache_limit(const Communicator& all) {
  std::uintmax_t limit = 0;
  all.together([&] { limit = cache_size_limit(); });
  return limit;
}

std::string key_of(const std::string& identity, const std::string& source) {
  std::string all = identity + '\0' + source;
  for (const KernelFile& file : included_files(source)) all.append(1, '\0').append(file.text);
  return digest(all);
}

}  // namespace

/// Between calls of finish(), the finished builds are the same on all the ranks of a team.
struct Compiler::State {
  State(std::unique_ptr<Toolchain> chosen, const Communicator& all)
      : toolchain(std::move(chosen)),
        identity(toolchain->identity()),
        cache_limit(agreed_cache_limit(all)),
        team(ranks_alike(all, identity)) {}

  std::shared_ptr<Build> request(const std::string& source) {
    std::shared_ptr<Build>& build = builds[source];
    if (build) return build;
    build = std::make_shared<Build>();
    build->key = key_of(identity, source);
    unannounced.push_back(source);
    if (team.is_root()) workers.start([this, source, build] { make(source, *build); });
    return build;
  }

  void make(const std::string& source, Build& build) {
    try {
      if (auto cached = cache.find(build.key)) {
        build.binary = std::move(*cached);
        return;
      }
      build.binary = toolchain->compile(source);
      (cache.store(build.key, build.binary) ? cache_has_grown : cache_refused) = true;
    } catch (const std::exception& failure) {
      build.failure = failure.what();
    }
  }

  /// What any rank has asked for since last time, in one order. Ranks speak in turn, and only if they have news.
  std::vector<std::shared_ptr<Build>> agree_on_builds() {
    std::vector<std::shared_ptr<Build>> agreed;
    while (true) {
      const int speaker = idle_min(team, unannounced.empty() ? team.size() : team.rank());
      if (speaker == team.size()) return agreed;
      std::vector<std::string> sources = unannounced;
      std::size_t count = sources.size();
      team.broadcast(count, speaker);
      sources.resize(count);
      for (std::string& source : sources) {
        team.broadcast(source, speaker);
        agreed.push_back(request(source));
        std::erase(unannounced, source);
      }
    }
  }

  void share(Build& build) const {
    bool failed = build.failure.has_value();
    team.broadcast(failed);
    if (failed && !build.failure) build.failure.emplace();
    team.broadcast(failed ? *build.failure : build.binary);
  }

  /// A run that compiles nothing never lists the cache.
  void trim_cache() {
    if (cache_has_grown.exchange(false)) cache.trim(cache_limit);
  }

  void mention_refusal() {
    if (!cache_refused || std::exchange(refusal_mentioned, true)) return;
    log::notice(
        fmt::format("cannot write to the kernel cache '{}', so the next run will compile its kernels again. "
                    "Set LOBATTO_CACHE_DIR to a folder that you can write to.",
                    cache.folder().string()));
  }

  std::unique_ptr<Toolchain> toolchain;
  std::string identity;
  std::uintmax_t cache_limit;
  Communicator team;  ///< the ranks with this toolchain; the first of them compiles
  DiskCache cache;
  std::atomic<bool> cache_has_grown = false;
  std::atomic<bool> cache_refused = false;
  bool refusal_mentioned = false;
  std::map<std::string, std::shared_ptr<Build>> builds;  ///< by source
  std::vector<std::string> unannounced;
  double seconds = 0;
  Workers workers;  ///< last, so that its jobs end before what they use
};

Compiler::Compiler(std::unique_ptr<Toolchain> toolchain, const Communicator& communicator)
    : state_(std::make_unique<State>(std::move(toolchain), communicator)) {}

Compiler::~Compiler() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  MPI_Comm team = state_->team.handle();
  if (!finalized) MPI_Comm_free(&team);
}

std::shared_ptr<const Build> Compiler::request(const std::string& source) { return state_->request(source); }

void Compiler::finish() {
  const auto start = Clock::now();
  const auto builds = state_->agree_on_builds();
  if (builds.empty()) return;
  const Phase phase("Compile");
  state_->workers.wait();
  state_->trim_cache();
  idle_min(state_->team, 0);
  for (const auto& build : builds) state_->share(*build);
  state_->mention_refusal();
  state_->seconds += std::chrono::duration<double>(Clock::now() - start).count();
}

double Compiler::seconds() const { return state_->seconds; }

}  // namespace lobatto
