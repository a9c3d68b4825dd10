#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/file_contents.h"
#include "base/log.h"
#include "base/stopwatch.h"
#include "base/wording.h"
#include "cluster/doctor/kernel_trials.h"
#include "cluster/doctor/validated_cases.h"
#include "commands.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

using Json = nlohmann::ordered_json;

Json empty_report() {
  return {{"format", 1},       {"status", "unfinished"},   {"seconds", 0},
          {"doctor", nullptr}, {"kernels", Json::array()}, {"cases", Json::array()}};
}

/// report.json, which is written again after each outcome, so that a crash or a hang leaves what came before it.
class ValidationReport {
 public:
  ValidationReport(const DoctorOptions& options, const std::string& checkup_json)
      : file_(std::filesystem::path(options.output) / "report.json"), prints_rows_(!options.json) {
    on_root(world_, [&] {
      document_["doctor"] = Json::parse(checkup_json);
      // What then runs is not what the site means to prove.
      for (const Json& finding : document_["doctor"]["findings"])
        if (finding["check"] == "fallback") fail(finding["problem"]);
    });
    save();
  }

  void add(const KernelOutcome& kernel) {
    const double rate = kernel.apply_seconds > 0 ? static_cast<double>(kernel.dofs) / kernel.apply_seconds / 1e9 : 0;
    if (document_["kernels"].empty())
      print(fmt::format("\n{:<13}{:<31}{:<14}{:>10}{:>11}{:>9}", "backend", "kernel for", "family", "difference",
                        "compile/s", "GDoF/s"));
    print(fmt::format("{:<13}{:<31}{:<14}{:10.0e}{:11.1f}{:9.3f}", kernel.backend, kernel.problem, kernel.family,
                      kernel.difference, kernel.compile_seconds, rate));
    add("kernels",
        {{"backend", kernel.backend},
         {"problem", kernel.problem},
         {"family", kernel.family},
         {"difference", kernel.difference},
         {"single_precision_difference", kernel.single_difference},
         {"dofs", kernel.dofs},
         {"compile_seconds", kernel.compile_seconds},
         {"apply_seconds", kernel.apply_seconds},
         {"gdofs_per_second", rate}},
        kernel.failure);
  }

  void add(const CaseOutcome& solved) {
    const Json summary = Json::parse(solved.summary, nullptr, /*allow_exceptions=*/false);
    Json entry{{"name", solved.name}, {"seconds", solved.seconds}, {"checks", Json::array()}};
    double used = 0;
    if (summary.is_object()) {
      for (const CaseCheck& check : solved.checks) {
        entry["checks"].push_back({{"path", check.path},
                                   {"result", check.result},
                                   {"reference", check.reference},
                                   {"tolerance", check.tolerance}});
        used = std::max(used, check.error() / check.tolerance);
      }
      entry["summary"] = summary;
    }
    if (document_["cases"].empty())
      print(fmt::format("\n{:<16}{:>10}{:>17}{:>9}", "case", "DoFs", "error/tolerance", "seconds"));
    print(fmt::format("{:<16}{:10}{:17.2g}{:9.1f}", solved.name,
                      summary.is_object() ? summary.value("dofs", Index{0}) : 0, used, solved.seconds));
    add("cases", entry, solved.failure);
  }

  ExitStatus finish() {
    world_.broadcast(failures_);
    document_["status"] = failures_ == 0 ? "passed" : "failed";
    save();
    log::set_quiet(false);
    log::info(!prints_rows_ ? text()
                            : fmt::format("\n{}, in {:.0f} s. The report is {}",
                                          failures_ == 0 ? "All passed" : counted(failures_, "check") + " FAILED",
                                          clock_.seconds(), file_.string()));
    return failures_ == 0 ? ExitStatus::done : ExitStatus::fault;
  }

 private:
  void add(const char* list, Json entry, const std::string& failure) {
    entry["failure"] = failure.empty() ? Json() : Json(failure);
    document_[list].push_back(entry);
    if (!failure.empty()) fail(failure);
    save();
  }

  void fail(const std::string& reason) {
    ++failures_;
    print("  FAILED: " + reason);
  }

  /// The cases' own logs stay quiet.
  void print(const std::string& line) const {
    log::set_quiet(!prints_rows_);
    log::info(line);
    log::set_quiet(true);
  }

  std::string text() const { return document_.dump(2, ' ', false, Json::error_handler_t::replace); }

  void save() {
    document_["seconds"] = clock_.seconds();
    on_root(world_, [&] { replace_file(file_, text() + '\n'); });
  }

  Communicator world_ = Communicator::world();
  std::filesystem::path file_;
  bool prints_rows_;
  Json document_ = empty_report();
  int failures_ = 0;
  Stopwatch clock_;
};

}  // namespace

void prepare_validation_folder(const std::filesystem::path& folder) {
  on_root(Communicator::world(), [&] {
    std::filesystem::create_directories(folder);
    const auto earlier =
        nlohmann::json::parse(contents_of(folder / "report.json"), nullptr, /*allow_exceptions=*/false);
    if (!std::filesystem::is_empty(folder) && !(earlier.contains("doctor") && earlier.contains("kernels")))
      throw input_error({}, fmt::format("'{}' holds files that are not an earlier validation's", folder.string()),
                        "Name a new or empty folder with --output.");
    // An earlier verdict must not outlive a checkup that fails.
    replace_file(folder / "report.json", empty_report().dump(2) + '\n');
  });
}

ExitStatus validate_installation(const DoctorOptions& options, const std::string& backend,
                                 const std::string& checkup_json) {
  const Communicator world = Communicator::world();
  ValidationReport report(options, checkup_json);
  log::set_quiet(true);
  const double dofs = options.dofs > 0 ? options.dofs : backend.starts_with("cpu") ? 1e5 : 3e6;
  if (options.part != "cases")
    try_kernels(backend, dofs, world, [&](const KernelOutcome& kernel) { report.add(kernel); });
  if (options.part != "kernels")
    try_cases(backend, std::filesystem::path(options.output) / "cases", world,
              [&](const CaseOutcome& solved) { report.add(solved); });
  return report.finish();
}

}  // namespace lobatto
