#include "backends/gpu/library.h"

#include <gmock/gmock.h>

#include <map>

#include "backends/gpu/hip.h"
#include "backends/gpu/staged/tensile_files.h"
#include "backends/jit/host_compiler.h"
#include "support/files.h"
#include "support/variable.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Libraries stay loaded, so each test has names of its own.
class Libraries : public testing::Test {
 protected:
  fs::path put(const fs::path& name, const std::string& contents = "") const {
    fs::create_directories((scratch_.path() / name).parent_path());
    return fs::canonical(scratch_.write(name, contents));
  }
  /// A library that exports one function, and whose soname is its file's name.
  fs::path make(const fs::path& name, const std::string& function = "nothing") const {
    return put(name, compile_library({LOBATTO_TEST_CXX, "-Wl,-soname," + name.filename().string()},
                                     "extern \"C\" void " + function + "() {}", {}));
  }
  fs::path folder(const char* name) const { return scratch_.path() / name; }

 private:
  const test::ScratchFolder scratch_;
  const test::Variable root_{"ROCM_PATH", folder("module")};
};

TEST_F(Libraries, OneThatDoesNotSuitGivesWayToAnotherOfItsName) {
  make("module/lib/libsuits.so.1", "old");
  const fs::path usual = folder("usual");
  const Library::Search search{
      .title = "it",
      .names = {"libsuits.so.1"},
      .roots = {"ROCM_PATH", usual.c_str()},
      .objection = [](const Library& library) { return std::string(library.has("old") ? "is old" : ""); }};
  EXPECT_THAT([&] { Library::find(search); }, ThrowsMessage<Absence>(HasSubstr("module/lib/libsuits.so.1 is old")));
  EXPECT_THAT(Library::in_process("libsuits"), testing::IsEmpty());
  const fs::path newer = make("usual/lib64/libsuits.so.1");
  EXPECT_EQ(Library::find(search).file(), newer);
}

TEST_F(Libraries, CompanionsComeFromTheSameFolder) {
  make("module/lib/libleader.so");
  make("module/lib/libcompanion.so");
  Library::find({.title = "it", .names = {"libleader.so"}, .roots = {"ROCM_PATH"}, .companions = {"libcompanion.so"}});
  EXPECT_TRUE(Library::open({"libcompanion.so"}));
}

TEST_F(Libraries, AFileThatDoesNotLoadIsTriedOnceWhateverItsNames) {
  const fs::path damaged = put("module/lib/libdamaged.so.1", "not a library");
  fs::create_symlink(damaged, damaged.parent_path() / "libdamaged.so");
  const Library::Search search{.title = "it", .names = {"libdamaged.so", "libdamaged.so.1"}, .roots = {"ROCM_PATH"}};
  EXPECT_THAT([&] { Library::find(search); },
              ThrowsMessage<Absence>(testing::AllOf(HasSubstr("libdamaged.so does not load"),
                                                    testing::Not(HasSubstr("libdamaged.so.1")))));
}

TEST_F(Libraries, HiprtcAndRocblasAreThoseOfTheRuntime) {
  const Library runtime = Library::open({make("linked/lib/libruntime.so.7.1", "hipMalloc")}).value();
  make("module/lib/libhiprtc.so");
  make("module/lib/libhiprtc.so.6");
  EXPECT_THROW(hip::find_rtc(runtime), NotInstalled);
  make("module/lib/libhiprtc.so.7");
  const fs::path beside = make("linked/lib/libhiprtc.so.7");
  EXPECT_THAT([&] { hip::find_rtc(runtime); }, ThrowsMessage<Absence>(HasSubstr(beside.string() + " is too old")));

  make("linked/lib/librocblas.so.5", "hipMalloc");  // as if it had brought a runtime of its own
  const fs::path sound = make("module/lib/librocblas.so.5");
  EXPECT_THAT(hip::blas_library(runtime).description(),
              testing::AllOf(testing::StartsWith(sound.string()), HasSubstr("needs another HIP runtime")));
}

TEST_F(Libraries, TensileFilesAreLookedForWhereRocblasLooks) {
  const std::map<std::vector<std::string>, bool> layouts{
      {{}, false},
      {{"library/TensileLibrary.dat", "library/TensileLibrary_gfx90a.co"}, true},
      {{"library/TensileLibrary.dat", "library/TensileLibrary_gfx908.co"}, false},
      {{"rocblas/library/TensileLibrary_gfx90a.yaml"}, true},
      {{"rocblas/library/TensileLibrary_lazy_gfx90a.dat"}, true},
      {{"rocblas/library/TensileLibrary_lazy_gfx942.dat", "rocblas/library/Kernels.so-000-gfx90a.hsaco"}, false},
      {{"rocblas/library/TensileLibrary_lazy_gfx90a.dat", "library/something"}, false},
      {{"rocblas/library/gfx90a/TensileLibrary_lazy_gfx90a.dat"}, true},
      {{"rocblas/library/gfx90a-xnack+/TensileLibrary_lazy_gfx90a.dat"}, false},
      {{"rocblas/library/gfx90a-xnack+/TensileLibrary_lazy_gfx90a.dat",
        "rocblas/library/gfx90a-xnack-/TensileLibrary_lazy_gfx90a.dat"},
       true},
      {{"rocblas/5.1.0/library/TensileLibrary_lazy_gfx90a.dat"}, true}};
  for (const auto& [files, suffices] : layouts) {
    fs::remove_all(folder("rocm"));
    for (const std::string& file : files) put(fs::path("rocm/lib") / file);
    const auto check = [&] { staged::require_tensile_files(folder("rocm/lib"), "gfx90a"); };
    EXPECT_EQ(testing::Value(check, testing::Throws<Absence>()), !suffices) << testing::PrintToString(files);
  }
}

}  // namespace
}  // namespace lobatto
