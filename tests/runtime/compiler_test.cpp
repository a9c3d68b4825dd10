#include "backends/jit/compiler.h"

#include <gmock/gmock.h>

#include <atomic>
#include <fstream>
#include <map>
#include <thread>

#include "backends/cpu/host_toolchain.h"
#include "backends/jit/disk_cache.h"
#include "backends/jit/kernel_files.h"
#include "backends/jit/temporary_folder.h"
#include "backends/jit/workers.h"
#include "base/error.h"
#include "base/file_contents.h"
#include "support/files.h"
#include "support/variable.h"

namespace lobatto {
namespace {

using testing::HasSubstr;

/// Its binaries are its identity and the source. It refuses the source "wrong".
class CountingToolchain final : public Toolchain {
 public:
  CountingToolchain(std::string identity, std::atomic<int>& compiles)
      : identity_(std::move(identity)), compiles_(compiles) {}
  std::string identity() const override { return identity_; }
  std::string compile(const std::string& source) const override {
    ++compiles_;
    if (source == "wrong") throw KernelFailure("it is wrong");
    return identity_ + source;
  }

 private:
  std::string identity_;
  std::atomic<int>& compiles_;
};

class ParallelCompiler : public testing::Test {
 protected:
  Compiler counting_compiler(const std::string& identity = "cc:") {
    return {std::make_unique<CountingToolchain>(identity, compiles_), world};
  }
  /// By a new compiler, as in another run.
  Build build_of(const std::string& source, const std::string& identity = "cc:") {
    Compiler compiler = counting_compiler(identity);
    const auto build = compiler.request(source);
    compiler.finish();
    return *build;
  }
  int compiles() const { return world.sum(compiles_.load()); }

  const Communicator world = Communicator::world();
  const test::ScratchFolder cache;

 private:
  const test::Variable cache_variable_{"LOBATTO_CACHE_DIR", cache.path()};
  std::atomic<int> compiles_ = 0;
};

TEST_F(ParallelCompiler, CompilesEachSourceOnceWhoeverAsks) {
  Compiler compiler = counting_compiler();
  const std::string mine = std::to_string(world.rank());
  const auto own = compiler.request(mine);
  const auto common = compiler.request("common");
  EXPECT_EQ(compiler.request("common"), common);
  compiler.finish();
  EXPECT_EQ(own->binary, "cc:" + mine);
  EXPECT_EQ(common->binary, "cc:common");

  const auto late = world.rank() == world.size() - 1 ? compiler.request("0") : compiler.request("common");
  compiler.finish();
  EXPECT_EQ(late->binary, world.rank() == world.size() - 1 ? "cc:0" : "cc:common");
  EXPECT_EQ(compiles(), world.size() + 1);
}

/// On rank 0 it is slow: it waits until another rank has compiled something.
class WaitingToolchain final : public Toolchain {
 public:
  explicit WaitingToolchain(std::filesystem::path flag) : flag_(std::move(flag)) {}
  std::string identity() const override { return "waiting"; }
  std::string compile(const std::string& source) const override {
    if (!world_.is_root() || world_.size() == 1) std::ofstream(flag_).close();
    while (!std::filesystem::exists(flag_) && std::chrono::steady_clock::now() < deadline_)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (source.ends_with('!')) throw KernelFailure(source);
    return source + " by " + std::to_string(world_.rank());
  }

 private:
  std::filesystem::path flag_;
  Communicator world_ = Communicator::world();
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + std::chrono::seconds(30);
};

TEST_F(ParallelCompiler, RanksShareWhatTheFirstHasNotStarted) {
  const test::ScratchFolder elsewhere;  // as if the other ranks were on nodes with caches of their own
  const test::Variable own_cache("LOBATTO_CACHE_DIR", world.is_root() ? cache.path() : elsewhere.path() / "cache");
  const int count = (world.max(usable_cores()) + 1) * world.size();
  const auto binaries_of_a_run = [&] {
    Compiler compiler(std::make_unique<WaitingToolchain>(elsewhere.path() / "flag"), world);
    std::vector<std::shared_ptr<const Build>> builds(count);
    for (int i = 0; i < count; ++i) builds[i] = compiler.request("source " + std::to_string(i));
    const auto wrong = compiler.request("first!"), also_wrong = compiler.request("second!");
    compiler.finish();
    EXPECT_EQ(wrong->failure, "first!");
    EXPECT_EQ(also_wrong->failure, "second!");
    std::vector<std::string> binaries(count);
    for (int i = 0; i < count; ++i) binaries[i] = builds[i]->binary;
    return binaries;
  };
  const std::vector<std::string> binaries = binaries_of_a_run();
  for (int i = 0; i < count; ++i) EXPECT_THAT(binaries[i], testing::StartsWith("source " + std::to_string(i) + " by"));
  for (int rank = 0; rank < world.size(); ++rank)
    EXPECT_THAT(binaries, testing::Contains(testing::EndsWith(" by " + std::to_string(rank))));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(cache.path()), {}), count);
  EXPECT_FALSE(std::filesystem::exists(elsewhere.path() / "cache"));
  EXPECT_EQ(binaries_of_a_run(), binaries);
}

TEST_F(ParallelCompiler, EachToolchainHasItsOwnBinaries) {
  const std::string identity = world.is_root() ? "old:" : "new:";
  EXPECT_EQ(build_of("a", identity).binary, identity + "a");
  EXPECT_EQ(compiles(), std::min(world.size(), 2));
}

TEST_F(ParallelCompiler, AFailureReachesEveryRankAndIsNotKept) {
  EXPECT_EQ(build_of("wrong").failure, "it is wrong");
  EXPECT_EQ(build_of("wrong").failure, "it is wrong");
  EXPECT_EQ(compiles(), 2);
}

TEST_F(ParallelCompiler, ASecondRunCompilesNothing) {
  build_of("a");
  EXPECT_EQ(build_of("a").binary, "cc:a");
  EXPECT_EQ(compiles(), 1);
}

TEST_F(ParallelCompiler, ADamagedEntryIsCompiledAgain) {
  const std::string key = build_of("a").key;
  const std::string entry = contents_of(cache.path() / key);
  const std::string another = contents_of(cache.path() / build_of("b").key);
  int expected = compiles();
  for (const std::string& damaged :
       {std::string(), entry.substr(0, entry.size() - 1), "x" + entry.substr(1), another}) {
    cache.write(key, damaged);
    EXPECT_EQ(build_of("a").binary, "cc:a");
    EXPECT_EQ(compiles(), ++expected);
    EXPECT_EQ(contents_of(cache.path() / key), entry);
  }
}

TEST_F(ParallelCompiler, AnUnwritableCacheIsANotice) {
  const test::Variable blocked("LOBATTO_CACHE_DIR", cache.write("file", "") / "cache");
  testing::internal::CaptureStderr();
  EXPECT_EQ(build_of("a").binary, "cc:a");
  const std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_EQ(printed.find("cannot write to the kernel cache") != std::string::npos, world.is_root());
}

/// An entry takes 1,035 bytes, and the cache has room for three.
class FullCache : public ParallelCompiler {
 protected:
  /// Whether it had to be compiled. Files' times are only as fine as the kernel's tick, so it waits for the next.
  bool use(char letter) {
    const int before = compiles();
    std::this_thread::sleep_for(std::chrono::milliseconds(15));
    build_of(std::string(1000, letter));
    return compiles() > before;
  }

 private:
  const test::Variable size_{"LOBATTO_CACHE_SIZE", "3.5K"};
};

TEST_F(FullCache, LosesTheEntryThatWasUsedLongestAgo) {
  for (const char letter : {'a', 'b', 'c', 'b', 'a', 'b', 'd'}) use(letter);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(cache.path()), {}), 3);
  EXPECT_FALSE(use('a') || use('b') || use('d'));
  EXPECT_TRUE(use('c'));
}

TEST_F(FullCache, KeepsWhatIsNotAKernel) {
  const std::string like_a_key = digest("mine"), text(5000, 'x');
  const std::vector kept{cache.write("notes.txt", text), cache.write(like_a_key, text),
                         cache.write(like_a_key + ".12ab.part", "being written"), cache.path() / "shapes.tuned"};
  DiskCache().store("shapes.tuned", text);
  const std::filesystem::path abandoned = cache.write(like_a_key + ".34cd.part", "its job was killed");
  std::filesystem::last_write_time(abandoned, std::filesystem::last_write_time(abandoned) - std::chrono::hours(25));
  for (const char letter : {'a', 'b', 'c', 'd'}) use(letter);
  for (const std::filesystem::path& file : kept) EXPECT_TRUE(std::filesystem::exists(file)) << file;
  EXPECT_FALSE(std::filesystem::exists(abandoned));
  EXPECT_FALSE(use('b') || use('c') || use('d'));
}

TEST_F(FullCache, IsTrimmedOnlyByARunThatAddsToIt) {
  use('a');
  const test::Variable none("LOBATTO_CACHE_SIZE", "0");
  EXPECT_FALSE(use('a') || use('a'));
  EXPECT_TRUE(use('b'));
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

TEST_F(FullCache, GivesWholeEntriesWhileOtherJobsTrimIt) {
  std::vector<std::jthread> jobs(4);
  for (std::jthread& job : jobs)
    job = std::jthread([] {
      const DiskCache shared;
      for (int i = 0; i < 200; ++i) {
        const std::string binary(1000, static_cast<char>('a' + i % 7)), key = digest(binary);
        EXPECT_EQ(shared.find(key).value_or(binary), binary);
        EXPECT_TRUE(shared.store(key, binary));
        shared.trim(cache_size_limit());
      }
    });
  jobs.clear();
  EXPECT_LE(std::distance(std::filesystem::directory_iterator(cache.path()), {}), 3);
}

TEST_F(ParallelCompiler, ACacheSizeNeedsAUnit) {
  for (const auto& [text, bytes] : std::map<std::string, double>{{"", 5e8}, {"2G", 2e9}, {"0.5 mb", 5e5}, {"0", 0}}) {
    const test::Variable size("LOBATTO_CACHE_SIZE", text);
    EXPECT_EQ(cache_size_limit(), bytes);
  }
  for (const char* text : {"500", "-1M", "M", "nanM", "5 parsecs"}) {
    const test::Variable size("LOBATTO_CACHE_SIZE", world.is_root() ? text : "1M");
    EXPECT_THAT([&] { build_of("a"); }, testing::ThrowsMessage<Error>(HasSubstr("LOBATTO_CACHE_SIZE")));
  }
}

TEST_F(ParallelCompiler, TheHostRunsWhatItCompiled) {
  Compiler compiler(make_host_toolchain(choose_host_compiler(world)), world);
  // The libraries give one name to different data.
  const auto request = [&](const std::string& values) {
    return compiler.request("#include \"kernels/base.h\"\nnamespace n { inline int table[] = {" + values +
                            "}; }\nextern \"C\" int f(int i) { return lobatto::kernels::larger(n::table[i], 2); }");
  };
  const auto first = request("1, 7"), second = request("8, 9"), wrong = request("nonsense");
  compiler.finish();
  const auto call = [](const Build& build, int i) {
    return reinterpret_cast<int (*)(int)>(host_function(build, "f"))(i);
  };
  EXPECT_EQ(call(*first, 0), 2);
  EXPECT_EQ(call(*first, 1), 7);
  EXPECT_EQ(call(*second, 1), 9);
  EXPECT_THROW(host_function(*first, "g"), KernelFailure);
  EXPECT_THAT([&] { call(*wrong, 0); }, testing::ThrowsMessage<KernelFailure>(HasSubstr("'nonsense'")));
}

TEST(TemporaryFolders, AMissingOneIsReplacedAndASoundOneKept) {
  const test::ScratchFolder scratch;
  for (const std::filesystem::path& named : {scratch.path(), scratch.path() / "missing"}) {
    const test::Variable variable("TMPDIR", named);
    const std::filesystem::path expected = named == scratch.path() ? named : "/tmp";
    EXPECT_EQ(TemporaryFolder().path().parent_path(), expected);
    mend_temporary_variable();
    EXPECT_EQ(std::getenv("TMPDIR"), expected);
  }
}

TEST(HostToolchain, IsAbsentWithoutACompiler) {
  const test::Variable compiler("LOBATTO_CXX", "no such compiler");
  EXPECT_EQ(make_host_toolchain(choose_host_compiler(Communicator::self())), nullptr);
}

TEST(KernelFiles, AreThoseOfTheTree) {
  ASSERT_FALSE(kernel_files().empty());
  for (const KernelFile& file : kernel_files()) EXPECT_EQ(file.text, contents_of(test::source_folder() / file.name));
}

TEST(KernelFiles, ASourceDependsOnlyOnWhatItReaches) {
  std::vector<std::string> names;
  for (const KernelFile& file : included_files("#include \"kernels/gpu/launch.h\"\n#include \"elsewhere.h\"\n"))
    names.emplace_back(file.name);
  EXPECT_THAT(names, testing::ElementsAre("kernels/gpu/launch.h", "kernels/base.h"));
}

}  // namespace
}  // namespace lobatto
