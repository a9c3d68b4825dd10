#include "io/folder/output_folder.h"

#include <gmock/gmock.h>

#include <map>

#include "base/file_contents.h"
#include "io/output_file.h"
#include "support/files.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;
using Earlier = OutputFolder::Earlier;

class ParallelOutputFolder : public testing::Test {
 protected:
  void run(const Files& files, Earlier earlier = Earlier::replace) {
    OutputFolder folder(path, world);
    for (const auto& [name, text] : files) folder.stage(name, text);
    folder.publish(earlier);
  }

  void run_case(const fs::path& input, std::string_view completed) {
    OutputFolder folder(path, world);
    folder.stage_case(input, completed);
    folder.publish(Earlier::replace);
  }

  /// All but the lists of results.
  Files files() const {
    world.barrier();
    Files found;
    for (const auto& entry : fs::recursive_directory_iterator(path))
      if (entry.path().filename() != ".lobatto-files")
        found[fs::relative(entry, path)] = entry.is_directory() ? "(folder)" : contents_of(entry);
    world.barrier();
    return found;
  }

  ExitStatus status_of_opening(const fs::path& folder) const {
    try {
      const OutputFolder opened(folder, world);
    } catch (const Error& error) {
      return error.status();
    }
    return ExitStatus::done;
  }

  Communicator world = Communicator::world();
  test::ScratchFolder scratch;
  fs::path path = scratch.path() / "new" / "out";
};

TEST_F(ParallelOutputFolder, ReplacesEarlierResultsAndNothingElse) {
  run({{"summary.json", "1"}, {"solution_0001.vtu", "1"}, {"matrix.mtx", "1"}});
  scratch.write(path / "solution_0002.vtu", "mine");
  run({{"summary.json", "2"}});
  EXPECT_EQ(files(), (Files{{"summary.json", "2"}, {"solution_0002.vtu", "mine"}}));
}

TEST_F(ParallelOutputFolder, SetsTheUsersFilesAside) {
  run({});
  scratch.write(path / "history.csv", "mine");
  scratch.write(path / "history.csv.bak", "mine too");
  run({{"history.csv", "1"}});
  EXPECT_EQ(files(), (Files{{"history.csv", "1"}, {"history.csv.bak", "mine too"}, {"history.csv.bak2", "mine"}}));
}

TEST_F(ParallelOutputFolder, AnUnfinishedRunChangesNothing) {
  OutputFolder(path, world).stage("summary.json", "0");
  world.barrier();
  EXPECT_TRUE(fs::is_empty(scratch.path()));
  world.barrier();

  run({{"summary.json", "1"}});
  OutputFolder(path, world).stage("summary.json", "2");
  EXPECT_EQ(files(), (Files{{"summary.json", "1"}}));
}

TEST_F(ParallelOutputFolder, KeepsTheLastGoodResultsUntilThereAreNewOnes) {
  run({{"summary.json", "good"}, {"history.csv", "good"}});
  run({{"summary.json", "bad"}}, Earlier::keep);
  run({{"summary.json", "worse"}}, Earlier::keep);
  EXPECT_EQ(files(), (Files{{"summary.json", "worse"},
                            {"earlier-results", "(folder)"},
                            {"earlier-results/summary.json", "good"},
                            {"earlier-results/history.csv", "good"}}));
  run({{"summary.json", "better"}});
  EXPECT_EQ(files(), (Files{{"summary.json", "better"}}));
}

TEST_F(ParallelOutputFolder, KeepsGoodResultsBesideTheUsersFiles) {
  run({{"summary.json", "good"}});
  run({{"summary.json", "bad"}}, Earlier::keep);
  scratch.write(path / "earlier-results" / "history.csv", "mine");
  run({{"summary.json", "better"}, {"history.csv", "better"}});
  run({{"summary.json", "worse"}}, Earlier::keep);
  EXPECT_EQ(files(), (Files{{"summary.json", "worse"},
                            {"earlier-results", "(folder)"},
                            {"earlier-results/summary.json", "better"},
                            {"earlier-results/history.csv", "better"},
                            {"earlier-results/history.csv.bak", "mine"}}));
}

TEST_F(ParallelOutputFolder, KeepsGoodResultsWhoseSummaryTheUserHasTaken) {
  run({{"summary.json", "good"}, {"case.yaml", "good"}});
  run({{"summary.json", "bad"}, {"case.yaml", "bad"}}, Earlier::keep);
  if (world.is_root()) fs::remove(path / "earlier-results" / "summary.json");
  run({{"summary.json", "worse"}, {"case.yaml", "worse"}}, Earlier::keep);
  EXPECT_EQ(files(), (Files{{"summary.json", "worse"},
                            {"case.yaml", "worse"},
                            {"earlier-results", "(folder)"},
                            {"earlier-results/case.yaml", "good"}}));
}

TEST_F(ParallelOutputFolder, FinishesKeepingResultsThatAKilledRunHadBegunToMove) {
  run({{"summary.json", "good"}, {"history.csv", "good"}});
  if (world.is_root()) {
    fs::create_directory(path / "earlier-results");
    fs::copy(path / ".lobatto-files", path / "earlier-results");
    fs::rename(path / "history.csv", path / "earlier-results" / "history.csv");
  }
  run({{"summary.json", "bad"}}, Earlier::keep);
  EXPECT_EQ(files(), (Files{{"summary.json", "bad"},
                            {"earlier-results", "(folder)"},
                            {"earlier-results/summary.json", "good"},
                            {"earlier-results/history.csv", "good"}}));
}

TEST_F(ParallelOutputFolder, NeverOverwritesTheInput) {
  const fs::path elsewhere = scratch.write("other.yaml", "other");
  run_case(elsewhere, "1");
  run_case(path / "case.yaml", "1");
  EXPECT_EQ(files(), (Files{{"case.yaml", "1"}}));

  scratch.write(path / "case.yaml", "edited");
  run_case(path / "." / "case.yaml", "2");
  EXPECT_EQ(files(), (Files{{"case.yaml", "edited"}, {"case.completed.yaml", "2"}}));
  run_case(elsewhere, "3");
  EXPECT_EQ(files(), (Files{{"case.yaml", "edited"}, {"case.completed.yaml", "3"}}));
}

TEST_F(ParallelOutputFolder, NeverRenamesOrRemovesACompletedCaseThatIsTheInput) {
  run({});
  scratch.write(path / "case.yaml", "mine");
  run_case(path / "case.yaml", "1");
  if (world.is_root()) fs::remove(path / "case.yaml");
  run_case(path / "case.completed.yaml", "1");
  EXPECT_EQ(files(), (Files{{"case.completed.yaml", "1"}}));

  scratch.write(path / "case.yaml", "mine");
  run_case(path / "case.completed.yaml", "2");
  EXPECT_EQ(files(), (Files{{"case.yaml", "mine"}, {"case.completed.yaml", "1"}, {"case.completed2.yaml", "2"}}));
}

TEST_F(ParallelOutputFolder, KeepsACompletedCaseThatTheUserHasEdited) {
  const fs::path elsewhere = scratch.write("other.yaml", "other");
  run_case(elsewhere, "1");
  scratch.write(path / "case.yaml", "edited");
  run_case(elsewhere, "2");
  EXPECT_EQ(files(), (Files{{"case.yaml", "edited"}, {"case.completed.yaml", "2"}}));
}

TEST_F(ParallelOutputFolder, RemovesNothingThroughALink) {
  run({{"summary.json", "another run's"}});
  if (world.is_root()) {
    fs::rename(path, scratch.path() / "another");
    fs::create_directory(path);
    fs::create_directory_symlink(scratch.path() / "another", path / "earlier-results");
  }
  run({{"summary.json", "1"}});
  EXPECT_EQ(contents_of(scratch.path() / "another" / "summary.json"), "another run's");
}

TEST_F(ParallelOutputFolder, HasOneUserAtATime) {
  {
    OutputFolder first(path, world);
    first.stage("summary.json", "1");
    EXPECT_EQ(status_of_opening(path), ExitStatus::bad_input);
    first.publish(Earlier::replace);
  }
  EXPECT_EQ(status_of_opening(path), ExitStatus::done);
  EXPECT_EQ(files(), (Files{{"summary.json", "1"}}));
}

TEST_F(ParallelOutputFolder, CannotBeAFile) {
  const fs::path file = scratch.write("file", "mine");
  EXPECT_EQ(status_of_opening(file), ExitStatus::bad_input);
  EXPECT_EQ(status_of_opening(file / "below"), ExitStatus::bad_input);
  EXPECT_EQ(contents_of(file), "mine");
}

TEST(OutputFile, ReportsAFullDisk) {
  try {
    write_file("/dev/full", "text");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::out_of_resources);
    EXPECT_THAT(error.what(), testing::HasSubstr("Free some space"));
  }
}

}  // namespace
}  // namespace lobatto
