#include "io/folder/output_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/file_contents.h"
#include "base/log.h"
#include "io/folder/file_moves.h"
#include "io/folder/swap.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;
using layout::Names;

constexpr std::string_view a_result = "the result of a run";

/// A link of that name is the user's, and what it leads to is not ours to remove.
Names kept_results(const fs::path& folder) {
  const fs::path kept = folder / layout::earlier_results;
  return is_plain_folder(kept) ? layout::results_in(kept) : Names();
}

std::string kept_name(const std::string& name) { return fs::path(layout::earlier_results) / name; }

/// Whether `kept` are a whole run's results. Version 0.1.0 moved them one by one, and may have been killed with the
/// rest still among `present`.
bool are_other_results(const Names& kept, const Names& present) {
  return std::ranges::any_of(
      kept, [&](const std::string& name) { return name == layout::summary || present.contains(name); });
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, const Communicator& communicator, const std::function<void()>& check)
    : path_(std::move(path)), staging_(path_ / layout::staging), communicator_(communicator) {
  try {
    prepare_staging(check);
  } catch (...) {
    discard_staging();
    throw;
  }
}

OutputFolder::~OutputFolder() { discard_staging(); }

void OutputFolder::prepare_staging(const std::function<void()>& check) {
  on_root(communicator_, [&] {
    claim_.emplace(path_);
    recover_swap(path_);
    if (check) check();
    has_staging_ = true;
    fs::remove_all(staging_);  // a run that was killed leaves it
    fs::create_directory(staging_);
    layout::write_list(staging_, {});  // finds a disk that is full already
  });
  communicator_.together([&] {
    if (access(staging_.c_str(), W_OK) == 0) return;
    throw input_error({},
                      fmt::format("rank {} cannot reach the output folder '{}'", communicator_.rank(), path_.string()),
                      "Name a folder on a file system that all the nodes share with --output.");
  });
}

void OutputFolder::discard_staging() const noexcept {
  // The other ranks are removing their own files meanwhile, and remove_all gives up at one that vanishes.
  for (int attempt = 0; has_staging_ && attempt <= communicator_.size(); ++attempt) {
    std::error_code fault;
    fs::remove_all(staging_, fault);
    if (fault != std::errc::no_such_file_or_directory && fault != std::errc::directory_not_empty) return;
  }
}

void OutputFolder::stage(std::string_view name, std::string_view text) const {
  on_root(communicator_, [&] { write_file(staging_ / name, text); });
}

void OutputFolder::stage_case(const fs::path& input, std::string_view text) {
  on_root(communicator_, [&] {
    case_text_ = text;
    Names results = layout::results_in(path_);
    const auto same = std::ranges::find_if(results, [&](const std::string& name) {
      std::error_code absent;
      return name.ends_with(".yaml") && fs::equivalent(path_ / name, input, absent);
    });
    if (same != results.end()) {
      // An earlier result that the user runs stays a result only if it is written again as it is.
      case_name_ = *same;
      if (contents_of(input) == text) return write_file(staging_ / case_name_, text);
      edited_case_ = results.extract(same).value();
    }
    case_name_ = "case.yaml";
    for (int number = 1; is_present(path_ / case_name_) && !results.contains(case_name_); ++number)
      case_name_ = fmt::format("case.completed{}.yaml", number > 1 ? std::to_string(number) : "");
    write_file(staging_ / case_name_, text);
  });
}

void OutputFolder::stage_again() const {
  on_root(communicator_, [&] {
    fs::create_directory(staging_);
    if (!case_name_.empty()) write_file(staging_ / case_name_, case_text_);
  });
}

/// The files of `kept` are linked into the staging folder, so that they arrive in their new place with the rest.
void OutputFolder::stage_earlier_results(const Names& kept) const {
  const fs::path place = path_ / layout::earlier_results, staged = staging_ / layout::earlier_results;
  if (is_present(place) && !is_plain_folder(place)) set_aside(place, a_result);
  fs::create_directory(staged);
  for (const std::string& name : kept_results(path_)) link_or_copy(place / name, staged / name);
  for (const std::string& name : kept) link_or_copy(path_ / name, staged / name);
  layout::write_list(staged, layout::files_below(staged));
}

void OutputFolder::publish(Earlier earlier) {
  on_root(communicator_, [&] {
    Names staged = layout::files_below(staging_), old = layout::results_in(path_);
    staged.erase(layout::list);
    old.erase(edited_case_);
    layout::write_list(staging_, staged);

    // Results that were kept before are the last good ones; those in the folder are then of another unfinished run.
    const Names kept = kept_results(path_);
    const bool keeps =
        (earlier == Earlier::keep || earlier == Earlier::keep_quietly) && !old.empty() && !are_other_results(kept, old);
    if (keeps) stage_earlier_results(old);
    if (is_present(path_ / layout::list)) old.insert(layout::list);
    if ((keeps || earlier == Earlier::replace) && is_plain_folder(path_ / layout::earlier_results)) {
      for (const std::string& name : kept) old.insert(kept_name(name));
      if (is_present(path_ / kept_name(layout::list))) old.insert(kept_name(layout::list));
    }
    for (const std::string& name : layout::files_below(staging_))
      if (!old.contains(name) && is_present(path_ / name)) set_aside(path_ / name, a_result);

    swap_results(path_, old);
    if (keeps && earlier == Earlier::keep)
      log::notice(fmt::format("the earlier results are now in '{}'", (path_ / layout::earlier_results).string()));
  });
}

std::vector<fs::path> files_at_risk(const fs::path& folder) {
  const fs::path kept = folder / layout::earlier_results;
  std::vector files{folder / layout::list, folder / layout::staging};
  const bool has_kept = is_plain_folder(kept);
  if (!has_kept) files.push_back(kept);
  for (const std::string& name : kept_results(folder)) files.push_back(kept / name);
  for (const std::string& name : layout::results_in(folder)) {
    files.push_back(folder / name);
    if (has_kept) files.push_back(kept / name);
  }
  return files;
}

}  // namespace lobatto
