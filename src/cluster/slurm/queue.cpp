#include "cluster/slurm/queue.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <future>
#include <optional>
#include <set>
#include <utility>

#include "base/file_contents.h"
#include "base/process.h"
#include "base/text.h"
#include "io/folder/file_moves.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

constexpr const char* digits = "0123456789";

struct Reply {
  int status = 0;
  Words lines;  ///< of both outputs

  std::string text() const {
    std::string joined;
    for (const std::string& line : lines) joined += (joined.empty() ? "" : " ") + line;
    return joined;
  }
};

/// Runs a command without the variables that start with one of `hidden`. It is killed when `patience` runs out.
Reply ask_slurm(Words command, const fs::path& folder, const Words& hidden,
                std::optional<std::chrono::seconds> patience) {
  Words variables = launch_variables();
  for (const std::string& prefix : hidden)
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
  const fs::path log = folder / ".slurm-reply";
  const int process = start_process(std::move(command), folder, log, std::move(variables));
  std::future<int> status = std::async(std::launch::async, wait_for_process, process);
  const bool is_late = patience && status.wait_for(*patience) == std::future_status::timeout;
  if (is_late) kill(process, SIGKILL);
  Reply reply{status.get(), {}};
  reply.lines = split(contents_of(log), '\n');
  std::erase(reply.lines, "");
  if (is_late) reply.lines.push_back(fmt::format("no answer within {} s", patience->count()));
  fs::remove(log);
  return reply;
}

/// Runs squeue or scontrol, without the user's variables that would filter the answer or ask another cluster.
Reply query_slurm(Words command, const fs::path& folder) {
  const std::string name = std::exchange(command.front(), find_program(command.front()));
  if (command.front().empty()) return {1, {name + " is not on the PATH"}};
  const long seconds = std::strtol(std::string(variable_text("LOBATTO_SLURM_TIMEOUT")).c_str(), nullptr, 10);
  return ask_slurm(std::move(command), folder, {"SQUEUE_", "SLURM_CLUSTERS="},
                   std::chrono::seconds(seconds > 0 ? seconds : 60));
}

/// Empty if Slurm does not say.
std::string local_cluster(const fs::path& folder) {
  for (const std::string& line : query_slurm({"scontrol", "show", "config"}, folder).lines)
    if (line.starts_with("ClusterName ")) return std::string(trimmed(line.substr(line.find('=') + 1)));
  return {};
}

std::string leading_number(const std::string& text) { return text.substr(0, text.find_first_not_of(digits)); }

/// Looks on these clusters, or on the local one, for the job `number` and for any that runs the folder's script. That
/// also finds one that was submitted by hand, or for which sbatch gave no number.
std::string find_job(const fs::path& folder, const std::string& clusters, const std::string& number) {
  Words command{"squeue", "--noheader", "--all", "--federation", "--format=%i\t%Z\t%o"};
  if (!clusters.empty()) command.push_back("--clusters=" + clusters);
  const Reply reply = query_slurm(command, folder);
  bool has_failed = reply.status != 0;
  for (const std::string& line : reply.lines) {
    std::string job = leading_number(line);
    // squeue may end with status 0 although one of several clusters has not answered.
    if (job.empty()) has_failed = has_failed || line.find("error") != std::string::npos;
    const Words columns = split(line, '\t');
    const bool runs_script =
        columns.size() > 2 && columns[1] == folder && columns[2].find(SlurmJob::script_name) != std::string::npos;
    if (!job.empty() && (job == number || runs_script)) return job;
  }
  if (!has_failed) return {};
  throw resource_error(
      fmt::format("cannot tell whether a job for '{}' is in the queue: {}", folder.string(),
                  reply.lines.empty() ? fmt::format("squeue ended with status {}", reply.status) : reply.lines.back()),
      fmt::format("Try again when squeue answers. If you are sure that there is none, delete {} and {} there.",
                  SlurmJob::number_name, SlurmJob::script_name));
}

}  // namespace

void require_sbatch() {
  if (!find_program("sbatch").empty()) return;
  throw input_error({}, "sbatch is not on the PATH",
                    "Run this on the cluster's login node, or add --no-submit to write the jobs only.");
}

std::string submit_job(const fs::path& folder, const Site& site) {
  // The script has the options too, but only here do they win over SBATCH_ variables.
  Words command{find_program("sbatch"), "--parsable"};
  command.insert(command.end(), site.options.begin(), site.options.end());
  command.push_back(folder / SlurmJob::script_name);
  // An array would be several jobs in one folder. There is no time limit, since --wait may have been given.
  const Reply reply = ask_slurm(command, folder, {"SBATCH_ARRAY_INX="}, std::nullopt);
  if (reply.status != 0)
    throw input_error({command.back()}, "Slurm refused the job: " + reply.text(),
                      "Give your account, partition and time limit with --sbatch '...'.");

  // Among any warnings is the line NUMBER or NUMBER;CLUSTER, unless --quiet was given.
  std::string number, clusters = site.clusters();
  for (const std::string& line : reply.lines) {
    const Words parts = split(line, ';');
    if (parts[0].empty() || parts[0] != leading_number(parts[0])) continue;
    number = parts[0];
    if (parts.size() > 1) clusters = parts[1];
  }
  const fs::path file = folder / SlurmJob::number_name;
  if (const std::string found = contents_of(file); found != leading_number(found))
    set_aside(file, "the number of a job");
  replace_file(file, number);
  replace_file(folder / SlurmJob::cluster_name, clusters.empty() ? local_cluster(folder) : clusters);
  return number.empty() ? "submitted as a job whose number sbatch did not print" : "submitted as job " + number;
}

std::string job_in_queue(const fs::path& folder, const std::string& next_clusters, NextJob next) {
  const fs::path file = folder / SlurmJob::number_name;
  // A script with no number beside it may have been submitted by hand, or by an sbatch that timed out.
  if (!is_present(file) && !(next == NextJob::submitted && is_present(folder / SlurmJob::script_name))) return {};

  const std::string local = local_cluster(folder);
  const auto unless_local = [&](const std::string& names) { return names == local ? "" : names; };
  const std::string last = unless_local(contents_of(folder / SlurmJob::cluster_name));
  std::string job = find_job(folder, last, leading_number(contents_of(file)));
  for (const std::string& clusters : std::set<std::string>{"", unless_local(next_clusters)})
    if (job.empty() && clusters != last) job = find_job(folder, clusters, {});
  return job;
}

}  // namespace lobatto
