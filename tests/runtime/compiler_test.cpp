#include "backends/jit/compiler.h"

#include <gmock/gmock.h>

#include <atomic>

#include "backends/cpu/host_toolchain.h"
#include "backends/jit/kernel_files.h"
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

TEST_F(ParallelCompiler, TheHostRunsWhatItCompiled) {
  Compiler compiler(make_host_toolchain(), world);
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

TEST(HostToolchain, IsAbsentWithoutACompiler) {
  const test::Variable compiler("LOBATTO_CXX", "no such compiler");
  EXPECT_EQ(make_host_toolchain(), nullptr);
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
