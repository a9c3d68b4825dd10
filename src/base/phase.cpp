#include "base/phase.h"

#include <dlfcn.h>
#include <petscsys.h>

#include <initializer_list>
#include <map>
#include <string_view>
#include <vector>

namespace lobatto {
namespace {

/// A vendor's functions for marking ranges.
struct RangeMarker {
  int (*push)(const char*);
  int (*pop)();
};

struct PhaseBook {
  PhaseBook() {
    // rocprofv3 listens to the first of these, and older profilers to the others.
    add_marker({"librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0", "libroctx64.so.4", "libroctx64.so"},
               "roctxRangePushA", "roctxRangePop");
    add_marker({"libnvtx3interop.so.1", "libnvToolsExt.so.1"}, "nvtxRangePushA", "nvtxRangePop");
    if (PetscInitializeCalled == PETSC_TRUE) static_cast<void>(PetscLogIsActive(&logs));
    if (logs == PETSC_FALSE) return;
    static_cast<void>(PetscClassIdRegister("lobatto", &events_class));
    for (const char* name : {"Mesh", "Compile", "Setup", "Solve", "Output"})
      static_cast<void>(PetscLogStageRegister(name, &stages[name]));
  }

  void add_marker(std::initializer_list<const char*> libraries, const char* push, const char* pop) {
    for (const char* name : libraries) {
      void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
      if (!library) continue;
      const RangeMarker marker{reinterpret_cast<int (*)(const char*)>(dlsym(library, push)),
                               reinterpret_cast<int (*)()>(dlsym(library, pop))};
      if (marker.push && marker.pop) return markers.push_back(marker);
    }
  }

  std::vector<RangeMarker> markers;
  PetscBool logs = PETSC_FALSE;
  PetscClassId events_class = 0;
  std::map<std::string_view, int> stages, events;
};

PhaseBook& phase_book() {
  static PhaseBook book;
  return book;
}

}  // namespace

// A log that fails is no reason to stop a run, so PETSc's statuses are dropped.
Phase::Phase(const char* name) {
  PhaseBook& book = phase_book();
  for (const RangeMarker& marker : book.markers) marker.push(name);
  if (book.logs == PETSC_FALSE) return;
  if (const auto stage = book.stages.find(name); stage != book.stages.end()) {
    static_cast<void>(PetscLogStagePush(stage->second));
    return;
  }
  const auto [event, is_new] = book.events.try_emplace(name);
  if (is_new) static_cast<void>(PetscLogEventRegister(name, book.events_class, &event->second));
  event_ = event->second;
  [[maybe_unused]] const auto status = PetscLogEventBegin(event_, nullptr, nullptr, nullptr, nullptr);
}

Phase::~Phase() {
  PhaseBook& book = phase_book();
  for (const RangeMarker& marker : book.markers) marker.pop();
  if (book.logs == PETSC_FALSE) return;
  [[maybe_unused]] const auto status =
      event_ < 0 ? PetscLogStagePop() : PetscLogEventEnd(event_, nullptr, nullptr, nullptr, nullptr);
}

// PETSc halves the sum of sends and receives, so a message is entered as both.
void Phase::count_message([[maybe_unused]] std::size_t bytes) {
#ifdef PETSC_USE_LOG
  const auto add = [&](PetscLogDouble& count, PetscLogDouble& length) {
    count += 1;
    length += static_cast<PetscLogDouble>(bytes);
  };
  add(petsc_isend_ct, petsc_isend_len);
  add(petsc_irecv_ct, petsc_irecv_len);
#if PETSC_VERSION_GE(3, 19, 0)
  add(petsc_isend_ct_th, petsc_isend_len_th);
  add(petsc_irecv_ct_th, petsc_irecv_len_th);
#endif
#endif
}

}  // namespace lobatto
