#include "backends/jit/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <map>
#include <thread>
#include <utility>

#include "backends/jit/disk_cache.h"
#include "backends/jit/kernel_files.h"
#include "backends/jit/workers.h"
#include "base/archive.h"
#include "base/log.h"
#include "base/phase.h"
#include "base/threads.h"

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

/// A source, and what becomes of it.
struct CompileJob {
  std::string source;
  Build build;
  std::atomic<bool> is_taken = false;  ///< by a worker of the first rank, or to be dealt out
  int maker = 0;                       ///< the rank that it is dealt to
};
using CompileJobs = std::vector<std::shared_ptr<CompileJob>>;

/// Packs or unpacks what compiling gave.
void copy_outcome(Archive& archive, Build& build) {
  bool has_failed = build.failure.has_value();
  archive(has_failed);
  if (has_failed && !build.failure) build.failure.emplace();
  archive(has_failed ? *build.failure : build.binary);
}

}  // namespace

/// Between calls of finish(), the finished builds are the same on all the ranks of a team.
struct Compiler::State {
  State(std::unique_ptr<Toolchain> chosen, const Communicator& all)
      : toolchain(std::move(chosen)),
        identity(toolchain->identity()),
        cache_limit(agreed_cache_limit(all)),
        team(ranks_alike(all, identity)),
        // The first rank starts while the others have nothing to compile, so it may use cores that it shares with them.
        threads(team.is_root() ? usable_cores() : std::min(usable_cores(), thread_count())),
        workers(threads) {}

  std::shared_ptr<CompileJob> request(const std::string& source) {
    std::shared_ptr<CompileJob>& job = jobs[source];
    if (job) return job;
    job = std::make_shared<CompileJob>();
    job->source = source;
    job->build.key = key_of(identity, source);
    unannounced.push_back(source);
    if (team.is_root())
      workers.start([this, job] {
        if (job->is_taken.exchange(true) || read_cache(job->build)) return;
        compile(*job);
        write_cache(job->build);
      });
    return job;
  }

  bool read_cache(Build& build) const {
    try {
      build.binary = cache.find(build.key).value_or("");
    } catch (const std::exception& failure) {
      build.failure = failure.what();
    }
    return build.failure || !build.binary.empty();
  }

  void compile(CompileJob& job) const {
    try {
      job.build.binary = toolchain->compile(job.source);
    } catch (const std::exception& failure) {
      job.build.failure = failure.what();
    }
  }

  void write_cache(const Build& build) {
    try {
      if (!build.failure) (cache.store(build.key, build.binary) ? cache_has_grown : cache_refused) = true;
    } catch (const std::bad_alloc&) {
      cache_refused = true;
    }
  }

  /// What any rank has asked for since last time, in one order. Ranks speak in turn, and only if they have news.
  CompileJobs agree_on_jobs() {
    CompileJobs agreed;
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

  /// Takes from the first rank's workers the jobs that they have not started and that the cache cannot answer.
  CompileJobs withdraw_waiting(const CompileJobs& agreed) const {
    std::vector<int> numbers;
    if (team.is_root() && team.size() > 1)
      for (int i = 0; i < std::ssize(agreed); ++i)
        if (!agreed[i]->is_taken.exchange(true) && !read_cache(agreed[i]->build)) numbers.push_back(i);
    team.broadcast(numbers);
    CompileJobs waiting;
    for (const int number : numbers) waiting.push_back(agreed[number]);
    return waiting;
  }

  /// The first rank is still at work, so it gets more only once the threads of the others are all taken.
  void deal(const CompileJobs& waiting) const {
    if (waiting.empty()) return;
    const std::int64_t others = team.size() - 1;
    const std::int64_t room = others * team.min(team.is_root() ? std::numeric_limits<int>::max() : threads);
    for (std::int64_t turn = 0; turn < std::ssize(waiting); ++turn)
      waiting[turn]->maker = static_cast<int>(turn < room ? 1 + turn % others : (turn - room) % team.size());
  }

  /// Returns when no rank is compiling any more.
  void compile_own(const CompileJobs& dealt) {
    for (const auto& job : dealt)
      if (job->maker == team.rank())
        workers.start([this, job] {
          compile(*job);
          if (team.is_root()) write_cache(job->build);
        });
    workers.wait();
    idle_min(team, 0);
  }

  /// Brings the other ranks' outcomes to the first, and into its cache.
  void collect(const CompileJobs& dealt) {
    constexpr int tag = 0;
    for (const auto& job : dealt) {
      const int maker = job->maker;
      Build& build = job->build;
      if (maker == 0) continue;
      if (team.rank() == maker) {
        Archive packer;
        copy_outcome(packer, build);
        const std::vector<std::byte> bytes = packer.take();
        MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, tag, team.handle());
      } else if (team.is_root()) {
        MPI_Status status;
        MPI_Probe(maker, tag, team.handle(), &status);
        int count = 0;
        MPI_Get_count(&status, MPI_BYTE, &count);
        std::vector<std::byte> bytes(count);
        MPI_Recv(bytes.data(), count, MPI_BYTE, maker, tag, team.handle(), MPI_STATUS_IGNORE);
        Archive unpacker(std::move(bytes));
        copy_outcome(unpacker, build);
        write_cache(build);
      }
    }
  }

  void share(const CompileJobs& agreed) const {
    if (team.size() == 1) return;
    broadcast_listed(team, [&](Archive& archive) {
      for (const auto& job : agreed) copy_outcome(archive, job->build);
    });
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

  void mention_slowness() {
    if (const std::string notice = toolchain->notice(); !notice.empty() && !std::exchange(slowness_mentioned, true))
      log::notice(notice);
  }

  std::unique_ptr<Toolchain> toolchain;
  std::string identity;
  std::uintmax_t cache_limit;
  Communicator team;  ///< the ranks with this toolchain
  int threads;
  DiskCache cache;
  std::atomic<bool> cache_has_grown = false;
  std::atomic<bool> cache_refused = false;
  bool refusal_mentioned = false;
  bool slowness_mentioned = false;
  std::map<std::string, std::shared_ptr<CompileJob>> jobs;  ///< by source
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

std::shared_ptr<const Build> Compiler::request(const std::string& source) {
  const std::shared_ptr<CompileJob> job = state_->request(source);
  return {job, &job->build};
}

void Compiler::finish() {
  const auto start = Clock::now();
  const CompileJobs agreed = state_->agree_on_jobs();
  if (agreed.empty()) return;
  const Phase phase("Compile");
  const CompileJobs dealt = state_->withdraw_waiting(agreed);
  state_->deal(dealt);
  state_->compile_own(dealt);
  state_->collect(dealt);
  state_->share(agreed);
  state_->trim_cache();
  state_->mention_refusal();
  state_->mention_slowness();
  state_->seconds += std::chrono::duration<double>(Clock::now() - start).count();
}

double Compiler::seconds() const { return state_->seconds; }

}  // namespace lobatto
