#include "cluster/slurm/queue.h"

#include <algorithm>
#include <utility>

#include "base/file_contents.h"
#include "base/process.h"
#include "io/folder/file_moves.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

constexpr const char* digits = "0123456789";

struct Reply {
  int status = 0;
  std::string text;
};

Reply ask_slurm(Words command, const std::filesystem::path& folder) {
  const std::filesystem::path log = folder / ".slurm-reply";
  const int status = wait_for_process(start_process(std::move(command), folder, log, launch_variables()));
  Reply reply{status, contents_of(log)};
  std::filesystem::remove(log);
  reply.text.erase(reply.text.find_last_not_of('\n') + 1);
  return reply;
}

/// The first number of the last line, which comes after any warnings.
std::string job_number(const std::string& reply) {
  const std::size_t first = reply.find_first_of(digits, reply.rfind('\n') + 1);
  return first == std::string::npos ? "" : reply.substr(first, reply.find_first_not_of(digits, first) - first);
}

}  // namespace

void require_sbatch() {
  if (!find_program("sbatch").empty()) return;
  throw input_error({}, "sbatch is not on the PATH",
                    "Run this on the cluster's login node, or add --no-submit to write the jobs only.");
}

std::string submit_job(const std::filesystem::path& folder, const Site& site) {
  // The script has the options too, but only here do they win over SBATCH_ variables.
  Words command{find_program("sbatch"), "--parsable"};
  command.insert(command.end(), site.options.begin(), site.options.end());
  command.push_back(folder / SlurmJob::script_name);
  Reply reply = ask_slurm(command, folder);
  if (reply.status != 0) {
    std::replace(reply.text.begin(), reply.text.end(), '\n', ' ');
    throw input_error({command.back()}, "Slurm refused the job: " + reply.text,
                      "Give your account, partition and time limit with --sbatch '...'.");
  }
  std::string number = job_number(reply.text);
  const std::filesystem::path file = folder / SlurmJob::number_name;
  if (contents_of(file).find_first_not_of(digits) != std::string::npos) set_aside(file, "the number of a job");
  replace_file(file, number);
  return number;
}

std::string job_in_queue(const std::filesystem::path& folder) {
  const std::string number = job_number(contents_of(folder / SlurmJob::number_name));
  const std::filesystem::path squeue = find_program("squeue");
  if (number.empty() || squeue.empty()) return {};
  const Reply reply = ask_slurm({squeue, "--noheader", "--format=%i", "--jobs=" + number}, folder);
  return reply.status == 0 && job_number(reply.text) == number ? number : "";
}

}  // namespace lobatto
