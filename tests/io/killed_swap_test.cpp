#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <map>

#include "base/file_contents.h"
#include "base/process.h"
#include "file_faults.h"
#include "io/folder/output_folder.h"
#include "io/output_file.h"
#include "support/files.h"
#include "support/variable.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using test::Fault;
using test::FileSystem;
using Contents = std::map<std::string, std::string>;

struct StagedRun {
  Contents files;
  OutputFolder::Earlier earlier = OutputFolder::Earlier::replace;
};

Contents in_earlier_results(const Contents& files) {
  Contents moved;
  for (const auto& [name, text] : files) moved["earlier-results/" + name] = text;
  return moved;
}

Contents joined(Contents files, const Contents& more) {
  files.insert(more.begin(), more.end());
  return files;
}

const StagedRun good{{{"summary.json", "good"}, {"history.csv", "good"}, {"a.vtu", "good"}}};
const StagedRun better{{{"summary.json", "better"}, {"history.csv", "better"}, {"z.vtu", "better"}}};
const StagedRun bad{{{"summary.json", "bad"}, {"b.vtu", "bad"}}, OutputFolder::Earlier::keep};
const StagedRun worse{{{"summary.json", "worse"}, {"history.csv", "worse"}}, OutputFolder::Earlier::keep};

/// The parameters are the file system, and whether the folder holds a file of the user's.
class KilledSwap : public testing::TestWithParam<std::tuple<FileSystem, bool>> {
 protected:
  /// Makes the earlier runs, and then lets `last` meet the fault at each of its steps in turn.
  void check(const std::vector<StagedRun>& earlier, const StagedRun& last, const Contents& results) {
    for (const Fault fault : {Fault::kill, Fault::error}) {
      int step = 1;
      for (; !HasFailure(); ++step) {
        SCOPED_TRACE(fmt::format("{} at step {}", fault == Fault::kill ? "a kill" : "an error", step));
        begin_with(earlier);
        const Contents before = seen(), after = joined(results, others_);
        const ino_t inode = folder_inode();
        if (test::meets_fault(file_system_, fault, step, [&] { run(last); })) {
          if (fault == Fault::kill && file_system_ == FileSystem::full && !has_users_file_) check_no_links();
          check_recovery(before, after, tries_everything_ || (fault == Fault::kill && step % 7 == 0));
          continue;
        }
        EXPECT_EQ(seen(), after);
        EXPECT_EQ(folder_inode(), inode);
        check_tidy();
        break;
      }
      EXPECT_GT(step, 10);  // or the calls are not being intercepted
    }
  }

 private:
  void run(const StagedRun& staged) const {
    OutputFolder folder(folder_, Communicator::self());
    for (const auto& [name, text] : staged.files) folder.stage(name, text);
    folder.publish(staged.earlier);
  }

  void begin_with(const std::vector<StagedRun>& earlier) const {
    fs::remove_all(folder_);
    fs::create_directories(folder_ / "checkpoint");
    for (const auto& [name, text] : others_) write_file(folder_ / name, text);
    testing::internal::CaptureStderr();
    for (const StagedRun& staged : earlier) run(staged);
    testing::internal::GetCapturedStderr();
  }

  /// Without links, the results may be missing, as long as their summary is.
  void check_whole(const Contents& before, const Contents& after) const {
    if (const Contents found = seen(); file_system_ != FileSystem::without_links || found.contains("summary.json")) {
      EXPECT_THAT(found, testing::AnyOf(before, after));
    }
  }

  /// The next runs may be killed too, each a step later than the one before, until one has put the folder in order.
  void check_recovery(const Contents& before, const Contents& after, bool kills_recovery) const {
    check_whole(before, after);
    const auto open = [&] { const OutputFolder opened(folder_, Communicator::self()); };
    for (int step = 1; kills_recovery && test::meets_fault(file_system_, Fault::kill, step, open); ++step)
      check_whole(before, after);
    open();
    EXPECT_THAT(seen(), testing::AnyOf(before, after));
    check_tidy();
    run(better);  // it finds out if the lists no longer fit the files
    EXPECT_EQ(seen(), joined(better.files, others_));
  }

  void check_no_links() const {
    for (const auto& entry : fs::recursive_directory_iterator(folder_))
      EXPECT_FALSE(entry.is_symlink()) << entry.path();
  }

  void check_tidy() const {
    for (const auto& entry : fs::recursive_directory_iterator(scratch_.path())) {
      const std::string name = entry.path().filename();
      EXPECT_TRUE(!entry.is_symlink() && (!name.starts_with('.') || name == ".lobatto-files")) << entry.path();
    }
  }

  /// The files that a user can read, apart from the hidden ones.
  Contents seen() const {
    Contents files;
    for (const auto& entry : fs::recursive_directory_iterator(folder_))
      if (const std::string name = entry.path().lexically_relative(folder_);
          entry.is_regular_file() && !name.starts_with('.') && name.find("/.") == std::string::npos)
        files[name] = contents_of(entry);
    return files;
  }

  ino_t folder_inode() const {
    struct stat status {};
    stat(folder_.c_str(), &status);
    return status.st_ino;
  }

  const bool tries_everything_ = variable_text("LOBATTO_CONFORMANCE") == "all";
  const FileSystem file_system_ = std::get<0>(GetParam());
  const bool has_users_file_ = std::get<1>(GetParam());
  const Contents others_ =
      joined({{"checkpoint/state.bin", "state"}}, has_users_file_ ? Contents{{"notes.txt", "mine"}} : Contents{});
  // Removing thousands of folders takes a minute on some disks.
  const test::Variable in_memory_{"TMPDIR", !tries_everything_ && fs::is_directory("/dev/shm") ? "/dev/shm" : "/tmp"};
  const test::ScratchFolder scratch_;
  const fs::path folder_ = scratch_.path() / "out";
};

TEST_P(KilledSwap, OfTheFirstResults) { check({}, good, good.files); }

TEST_P(KilledSwap, OfNewResultsForOld) { check({good}, better, better.files); }

TEST_P(KilledSwap, ThatKeepsTheGoodResults) { check({good}, bad, joined(bad.files, in_earlier_results(good.files))); }

TEST_P(KilledSwap, BesideKeptResults) {
  check({good, bad}, worse, joined(worse.files, in_earlier_results(good.files)));
}

TEST_P(KilledSwap, ThatRemovesKeptResults) { check({good, bad}, better, better.files); }

INSTANTIATE_TEST_SUITE_P(, KilledSwap,
                         testing::Values(std::tuple(FileSystem::full, false), std::tuple(FileSystem::full, true),
                                         std::tuple(FileSystem::without_exchange, false),
                                         std::tuple(FileSystem::without_links, true)));

}  // namespace
}  // namespace lobatto
