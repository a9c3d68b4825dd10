#include "io/output_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/file_contents.h"
#include "base/log.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

constexpr std::string_view list_name = ".lobatto-files";

bool is_present(const fs::path& file) { return fs::exists(fs::symlink_status(file)); }

Names files_in(const fs::path& folder) {
  Names names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    if (entry.is_regular_file()) names.insert(entry.path().filename());
  return names;
}

/// The files of `folder` that its list names.
Names results_in(const fs::path& folder) {
  std::ifstream list(folder / list_name);
  if (!list) return {};
  const Names present = files_in(folder);
  Names names;
  for (std::string name; std::getline(list, name);)
    if (present.contains(name)) names.insert(name);
  return names;
}

void write_list(const fs::path& folder, const Names& names) {
  std::string text;
  for (const std::string& name : names) text += name + '\n';
  write_file(folder / list_name, text);
}

void move_files(const fs::path& from, const Names& names, const fs::path& to) {
  const std::string summary(OutputFolder::summary_name);
  for (const std::string& name : names)
    if (name != summary) fs::rename(from / name, to / name);
  if (names.contains(summary)) fs::rename(from / summary, to / summary);
}

void set_aside(const fs::path& file) {
  fs::path spare = file.string() + ".bak";
  for (int number = 2; is_present(spare); ++number) spare = fmt::format("{}.bak{}", file.string(), number);
  fs::rename(file, spare);
  log::notice(fmt::format("'{}' was not the result of a run; it is now '{}'", file.string(), spare.string()));
}

/// Whether `kept` holds a run's results already, and not just the first part of those that `names` are the rest of.
bool holds_other_results(const fs::path& kept, const Names& names) {
  return std::ranges::any_of(results_in(kept), [&](const std::string& name) {
    return name == OutputFolder::summary_name || names.contains(name);
  });
}

/// `kept` may hold files of the user's, or the results that a run had moved there when it was killed.
void keep_results(const fs::path& folder, const Names& names, const fs::path& kept) {
  if (is_present(kept) && !fs::is_directory(kept)) set_aside(kept);
  fs::create_directory(kept);
  Names all = results_in(kept);
  for (const std::string& name : names)
    if (all.insert(name).second && is_present(kept / name)) set_aside(kept / name);
  write_list(kept, all);
  move_files(folder, names, kept);
  log::notice(fmt::format("the earlier results are now in '{}'", kept.string()));
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, const Communicator& communicator)
    : path_(std::move(path)), staging_(path_ / ".lobatto-staging"), communicator_(communicator) {
  try {
    prepare_staging();
  } catch (...) {
    discard_staging();
    throw;
  }
}

OutputFolder::~OutputFolder() { discard_staging(); }

void OutputFolder::prepare_staging() {
  on_root(communicator_, [&] {
    claim_.emplace(path_);
    earlier_ = results_in(path_);
    fs::remove_all(staging_);  // a run that was killed leaves it
    fs::create_directory(staging_);
    write_file(staging_ / list_name, "\n");  // finds a disk that is full already
  });
  communicator_.together([&] {
    if (access(staging_.c_str(), W_OK) == 0) return;
    throw input_error({},
                      fmt::format("rank {} cannot reach the output folder '{}'", communicator_.rank(), path_.string()),
                      "Name a folder on a file system that all the nodes share with --output.");
  });
}

void OutputFolder::discard_staging() const noexcept {
  std::error_code ignored;
  if (claim_) fs::remove_all(staging_, ignored);
}

void OutputFolder::stage(std::string_view name, std::string_view text) const {
  on_root(communicator_, [&] { write_file(staging_ / name, text); });
}

bool OutputFolder::is_users(const std::string& name) const {
  return !earlier_.contains(name) && is_present(path_ / name);
}

void OutputFolder::stage_case(const fs::path& input, std::string_view text) {
  on_root(communicator_, [&] {
    // An earlier result that the user runs stays a result only if it would be written again as it is.
    std::erase_if(earlier_, [&](const std::string& name) {
      std::error_code absent;
      return fs::equivalent(path_ / name, input, absent) && contents_of(input) != text;
    });
    write_file(staging_ / (is_users("case.yaml") ? "case.completed.yaml" : "case.yaml"), text);
  });
}

void OutputFolder::publish(Earlier earlier) {
  on_root(communicator_, [&] {
    const fs::path kept = path_ / kept_name;
    if (earlier == Earlier::keep) {
      // Results that were kept before are the last good ones; those in the folder are of another unfinished run.
      if (!earlier_.empty() && !holds_other_results(kept, earlier_))
        keep_results(path_, std::exchange(earlier_, {}), kept);
      move_staged_files();
      return;
    }
    // Their list goes first: if the run is killed, what is left of them must not pass for the last good results.
    const Names outdated = results_in(kept);
    const bool was_listed = is_present(kept / list_name) && fs::remove(kept / list_name);
    move_staged_files();
    for (const std::string& name : outdated) fs::remove(kept / name);
    if (was_listed && fs::is_empty(kept)) fs::remove(kept);
  });
}

/// After each step the list names every result in the folder and none of the user's files, in case the run is killed.
void OutputFolder::move_staged_files() {
  const std::string summary(summary_name);
  Names staged = files_in(staging_);
  staged.erase(std::string(list_name));
  write_list(staging_, staged);

  if (earlier_.contains(summary)) fs::remove(path_ / summary);
  for (const std::string& name : earlier_)
    if (!staged.contains(name)) fs::remove(path_ / name);
  for (const std::string& name : staged)
    if (is_users(name)) set_aside(path_ / name);
  fs::rename(staging_ / list_name, path_ / list_name);
  move_files(staging_, staged, path_);
  earlier_ = std::move(staged);
}

}  // namespace lobatto
