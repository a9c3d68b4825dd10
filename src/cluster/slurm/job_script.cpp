#include "cluster/slurm/job_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "base/file_contents.h"
#include "base/process.h"
#include "base/suggest.h"
#include "base/text.h"
#include "input/case_text.h"
#include "io/checkpoint/checkpoint_file.h"
#include "io/folder/file_moves.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

constexpr std::string_view checksum_label = "# Written by lobatto (format 1), with the checksum ";

std::string carried(const std::string& name) {
  for (const KernelFile& file : slurm_files())
    if (file.name == "scripts/slurm/" + name) return std::string(file.text);
  throw std::logic_error("the executable lacks scripts/slurm/" + name);
}

std::string profile_text(const std::string& profile) {
  const Words names = site_names();
  if (std::find(names.begin(), names.end(), lower_case(profile)) != names.end())
    return carried("sites/" + lower_case(profile) + ".sh");
  if (std::error_code ignored; std::filesystem::is_regular_file(profile, ignored)) return read_case_text(profile);
  throw input_error(
      {}, fmt::format("there is no Slurm profile named {}", in_quotes(profile)),
      fmt::format("{}Use {}, or the path of a profile of your own.", did_you_mean(profile, names), listed(names)));
}

/// sbatch reads a script line by line, whatever the shell's quotes, and would obey a line such as `#PBS ...`.
void require_single_lines(const Words& words) {
  for (const std::string& word : words)
    if (std::any_of(word.begin(), word.end(), is_control))
      throw input_error({}, fmt::format("a job script cannot hold {}", in_quotes(word)),
                        "Leave line breaks and other control characters out of folders' names and of options.");
}

/// A line for each option. sbatch has quoting rules of its own.
std::string directives_for(const Words& options) {
  require_single_lines(options);
  std::string text;
  for (const std::string& word : options) {
    text += word.starts_with('-') ? "\n#SBATCH " : " ";
    if (!word.empty() && word.find_first_of(" \"'\\#") == std::string::npos) {
      text += word;
      continue;
    }
    text += '"';
    for (const char letter : word) text.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
    text += '"';
  }
  return text.empty() ? text : text.substr(1) + '\n';
}

/// From the last `--ntasks-per-node` in the profile or the options; 0 without one.
int ranks_per_node(const Site& site) {
  constexpr std::string_view option = "--ntasks-per-node";
  const std::string text = site.directives + directives_for(site.options);
  const std::size_t at = text.rfind(option);
  return at == std::string::npos ? 0 : static_cast<int>(std::strtol(&text[at + option.size() + 1], nullptr, 10));
}

/// From the last `--clusters` or `-M` in these #SBATCH lines; empty without one.
std::string clusters_in(const std::string& directives) {
  std::string names;
  std::istringstream words(directives);
  for (std::string word; words >> word;) {
    if (word == "-M" || word == "--clusters" || word == "--cluster")
      words >> names;
    else if (word.starts_with("--clusters=") || word.starts_with("--cluster="))
      names = word.substr(word.find('=') + 1);
    else if (word.starts_with("-M"))
      names = word.substr(2);
  }
  std::erase_if(names, [](char letter) { return letter == '"' || letter == '\''; });
  return names;
}

/// Slurm expands % in a log's whole path, unless that has a backslash. Either stands for itself when doubled.
std::string log_pattern(const std::string& path) {
  const char special = path.find('\\') == std::string::npos ? '%' : '\\';
  std::string pattern;
  for (const char letter : path) pattern.append(letter == special ? 2 : 1, letter);
  return pattern;
}

std::string job_directives(const SlurmJob& job, const Site& site) {
  const std::string ours =
      directives_for({fmt::format("--job-name=lobatto-{}", job.ranks), "--chdir=" + job.folder.string(),
                      "--output=" + log_pattern(job.folder / SlurmJob::log_name)});
  Words size{fmt::format("--ntasks={}", job.ranks)};
  if (const int most = ranks_per_node(site); most > 0) {
    size.push_back(fmt::format("--nodes={}", (job.ranks - 1) / most + 1));
    size.push_back(fmt::format("--ntasks-per-node={}", std::min(most, job.ranks)));
  }
  return ours + site.directives + directives_for(site.options) + directives_for(size);  // the later of two wins
}

/// The first bytes of a state file, in hexadecimal. They hold its checksums, and so tell it from any other.
std::string preamble_of(const std::filesystem::path& state) {
  std::string bytes(64, '\0'), digits;
  bytes.resize(std::ifstream(state, std::ios::binary).read(bytes.data(), std::ssize(bytes)).gcount());
  for (const char byte : bytes) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return digits;
}

std::string job_settings(const SlurmJob& job) {
  require_single_lines({this_program()});
  require_single_lines(job.arguments);
  std::string text = fmt::format("lobatto={}\nbinder=$PWD/bind-gpu\nset -- \"$@\" {}\n", shell_quoted({this_program()}),
                                 shell_quoted(job.arguments));
  if (job.restart) text += "start=(--restart)\n";
  if (const std::string outdated = preamble_of(job.outdated_state); !outdated.empty())
    text += fmt::format("outdated={}\noutdated_file={}\n", outdated,
                        shell_quoted({job.outdated_state.lexically_relative(job.folder)}));
  return job.runs.empty() ? text : text + fmt::format("runs=({})\n", shell_quoted(job.runs));
}

}  // namespace

Words site_names() {
  Words names;
  for (const KernelFile& file : slurm_files())
    if (const std::filesystem::path path = file.name; path.parent_path().filename() == "sites")
      names.push_back(path.stem());
  return names;
}

Site::Site(const std::string& profile, const std::string& sbatch_text) : options(split_words(sbatch_text, "--sbatch")) {
  if (!options.empty() && !options.front().starts_with('-'))
    throw input_error({}, fmt::format("--sbatch starts with {}, which is no option", in_quotes(options.front())),
                      "Write, for one, --sbatch '--account=abc --time=1:00:00'.");
  require_single_lines(options);
  std::istringstream lines(profile_text(profile));
  for (std::string line; std::getline(lines, line);)
    (line.starts_with("#SBATCH") ? directives : commands).append(line).push_back('\n');
}

std::string Site::backend_for(const std::string& asked) const {
  const Words lines = split(commands, '\n');
  const bool requires_gpu = std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    return trimmed(line.substr(0, line.find('#'))) == "require_gpu";
  });
  return requires_gpu && lower_case(asked) == "auto" ? "gpu" : asked;
}

std::string Site::clusters() const {
  // The options win over the variables, and those over the profile.
  std::string names = clusters_in(directives_for(options));
  for (const char* variable : {"SLURM_CLUSTERS", "SBATCH_CLUSTERS"})
    if (names.empty()) names = variable_text(variable);
  return names.empty() ? clusters_in(directives) : names;
}

std::string with_checksum(const std::string& text) {
  return fmt::format("{}{}{:016x}\n", text, checksum_label, stable_hash(text));
}

void write_job_file(const std::filesystem::path& file, const std::string& text) {
  on_root(Communicator::self(), [&] {
    const std::string found = contents_of(file);
    const bool is_ours = found == text || found == with_checksum(found.substr(0, found.rfind(checksum_label)));
    if (!is_ours && is_present(file)) set_aside(file, "as lobatto writes it");
    replace_file(file, with_checksum(text));
  });
}

void write_job(const SlurmJob& job, const Site& site) {
  std::string script;
  std::istringstream lines(carried(SlurmJob::script_name));
  for (std::string line; std::getline(lines, line);) {
    if (line == "#@ work" && !job.runs.empty()) {
      script += carried("study-point.sh");
      break;
    }
    script += line == "#@ directives"     ? job_directives(job, site)
              : line == "#@ settings"     ? job_settings(job)
              : line.ends_with("#@ site") ? site.commands
                                          : line + '\n';
  }
  write_job_file(job.folder / SlurmJob::binder_name, carried(SlurmJob::binder_name));
  write_job_file(job.folder / SlurmJob::script_name, script);
}

}  // namespace lobatto
