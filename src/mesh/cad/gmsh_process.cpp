#include "mesh/cad/gmsh_process.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "base/file_contents.h"
#include "base/process.h"
#include "base/text.h"
#include "mesh/cad/geometry_file.h"

namespace lobatto::cad {
namespace {

namespace fs = std::filesystem;

/// Follows the first script. It waits for each later one, and leaves if this process has gone.
constexpr std::string_view serving_loop = R"(
lobatto_sees_parent = FileExists("/proc/{0}");
For lobatto_step In {{1 : 100000}}
  Printf("") > Sprintf("done%g", lobatto_step);
  For lobatto_wait In {{0 : 0}}
    If (!FileExists(Sprintf("step%g.geo", lobatto_step + 1)))
      If (!FileExists("step1.geo") || (lobatto_sees_parent && !FileExists("/proc/{0}")))
        Exit;
      EndIf
      Sleep 0.001;
      lobatto_wait = -1;
    EndIf
  EndFor
  Include Sprintf("step%g.geo", lobatto_step + 1);
EndFor
)";

fs::path gmsh_program(const Place& place) {
  const std::string named(variable_text("LOBATTO_GMSH"));
  fs::path program = find_program(named.empty() ? "gmsh" : named);
  if (!program.empty()) return program;
  throw input_error(place,
                    fmt::format("a geometry is meshed by the program gmsh, and {}",
                                named.empty() ? "that is not on the PATH"
                                              : fmt::format("LOBATTO_GMSH names '{}', which is no program", named)),
                    "Install Gmsh (apt install gmsh, or conda install -c conda-forge gmsh), or set LOBATTO_GMSH to its "
                    "path. Or mesh the geometry elsewhere, and name the .msh file.");
}

/// A Gmsh that is linked with MPI must not take itself for a rank of this job. It must not find the user's settings
/// either, which would make the mesh differ from one account to another.
std::vector<std::string> gmsh_variables(const fs::path& home) {
  std::vector<std::string> variables = launch_variables();
  for (const char* prefix : {"OMPI_", "PMI_", "PMIX_", "HYDRA_", "HYDI_", "SLURM_", "GMSH_HOME=", "OMP_NUM_THREADS="})
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
  variables.push_back("GMSH_HOME=" + home.string());
  variables.emplace_back("OMP_NUM_THREADS=1");
  return variables;
}

fs::path new_meshing_folder() {
  for (const std::string_view parent : {variable_text("TMPDIR"), {"/tmp"}, {"/var/tmp"}, {"/dev/shm"}}) {
    if (parent.empty()) continue;
    if (std::string name = fs::absolute(parent) / "lobatto-XXXXXX"; mkdtemp(name.data()) != nullptr) return name;
  }
  throw resource_error("cannot make a temporary folder for Gmsh", "Set TMPDIR to a folder that you may write in.");
}

std::string remedy_for_gmsh_error(const Place& place, const fs::path& geometry) {
  if (place.line > 0) return "Mend the script there, or just before.";
  if (format_of(geometry) == Format::geo) return "Open the file in Gmsh, which shows where the geometry is at fault.";
  return "Check the part in your CAD program and export it again, or try another mesh.size.";
}

}  // namespace

GmshProcess::GmshProcess(fs::path geometry, Place place)
    : geometry_(std::move(geometry)), place_(std::move(place)), folder_(new_meshing_folder()) {}

GmshProcess::~GmshProcess() {
  if (status_.valid() && status_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    kill(process_, SIGKILL);
  if (status_.valid()) status_.wait();
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

/// Gmsh must never see half of it.
void GmshProcess::write(const std::string& name, const std::string& text) const {
  if (!(std::ofstream(folder_ / "unfinished") << text << '\n' << std::flush))
    throw resource_error(fmt::format("cannot write Gmsh's script in '{}'", folder_.string()),
                         "Set TMPDIR to a folder with more room.");
  fs::rename(folder_ / "unfinished", folder_ / name);
}

void GmshProcess::start(const std::string& first_script) {
  const fs::path program = gmsh_program(place_), file = fs::absolute(geometry_);
  write("step1.geo", first_script + fmt::format(fmt::runtime(serving_loop), getpid()));
  try {
    process_ = start_process({program, folder_ / "step1.geo", "-setstring", "lobatto_file", file, "-parse_and_exit"},
                             file.parent_path(), folder_ / "log", gmsh_variables(folder_));
  } catch (const std::system_error& failure) {
    throw input_error(place_, failure.what(), "Install Gmsh again, or set LOBATTO_GMSH to the path of another.");
  }
  status_ = std::async(std::launch::async, wait_for_process, process_);
}

std::vector<std::string> GmshProcess::take_log() {
  const std::string text = contents_of(folder_ / "log");
  std::vector<std::string> lines = split(std::string_view(text).substr(std::min(log_used_, text.size())), '\n');
  log_used_ = text.size();
  std::erase(lines, "");
  return lines;
}

std::optional<std::pair<Place, std::string>> GmshProcess::message_in(const std::string& line,
                                                                     std::string_view level) const {
  const std::size_t colon = line.find(": ");
  if (!line.starts_with(level) || colon == std::string::npos) return std::nullopt;
  std::string text = as_utf8(line.substr(colon + 2));
  Place place{geometry_.string()};
  constexpr std::string_view before_line = "', line ";
  if (const std::size_t end = text.find(before_line); text.starts_with('\'') && end != std::string::npos) {
    const std::string file = text.substr(1, end - 1);
    if (!file.starts_with(folder_.string()))
      place = {file == fs::absolute(geometry_) ? place.file : file,
               std::max(1, static_cast<int>(std::strtol(&text[end + before_line.size()], nullptr, 10)))};
    text.erase(0, std::min(text.find(": ", end), text.size() - 2) + 2);
  }
  for (std::size_t at = 0; (at = text.find(folder_.string() + '/')) != std::string::npos;)
    text.erase(at, folder_.string().size() + 1);
  return std::pair{place, text};
}

Error GmshProcess::error_of_ending(const Reply& reply) {
  const int status = status_.get();
  const std::string last = reply.log.empty() ? "" : fmt::format("; its last words were: {}", as_utf8(reply.log.back()));
  const Place file{geometry_.string()};
  if (status == 128 + SIGKILL)
    return resource_error(
        fmt::format("Gmsh was killed while it meshed '{}', most likely for want of memory", file.file),
        "Use a larger mesh.size, or less mesh.refine.");
  if (status == 128 + SIGINT || status == 128 + SIGTERM)
    return {ExitStatus::interrupted, {}, "Gmsh was interrupted", "Run the case again."};
  if (reply.error) return *reply.error;
  if (status > 128)
    return input_error(file, fmt::format("Gmsh crashed with signal {}{}", status - 128, last),
                       remedy_for_gmsh_error(file, geometry_));
  if (status == 0 && format_of(geometry_) == Format::geo)
    return input_error(file, "Gmsh ended before it had meshed the geometry", "Remove `Exit` from the script.");
  return input_error(file, fmt::format("Gmsh ended with status {} and no mesh{}", status, last),
                     "Check that `gmsh -version` works, and gives 4.8 or later.");
}

GmshProcess::Reply GmshProcess::attempt(const std::string& script) {
  fs::remove(folder_ / "reply");
  if (++steps_ == 1)
    start(script);
  else
    write(fmt::format("step{}.geo", steps_), script);
  const fs::path done = folder_ / fmt::format("done{}", steps_);
  while (!fs::exists(done) && status_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) continue;

  Reply reply{split(contents_of(folder_ / "reply"), '\n'), take_log(), {}};
  if (!reply.lines.empty()) reply.lines.pop_back();
  for (const std::string& line : reply.log)
    if (const auto message = message_in(line, "Error"); message && !reply.error)
      reply.error = input_error(message->first, "Gmsh says: " + message->second,
                                remedy_for_gmsh_error(message->first, geometry_));
  if (!fs::exists(done)) throw error_of_ending(reply);
  return reply;
}

GmshProcess::Reply GmshProcess::run(const std::string& script) {
  Reply reply = attempt(script);
  if (reply.error) throw Error(*reply.error);
  return reply;
}

std::vector<double> GmshProcess::evaluate(const std::vector<std::string>& expressions) {
  std::string script;
  for (const std::string& expression : expressions)
    script += fmt::format("Printf(\"%.17g\", {}) >> \"reply\";\n", expression);
  std::vector<double> values;
  for (const std::string& line : run(script).lines) values.push_back(std::strtod(line.c_str(), nullptr));
  values.resize(expressions.size());
  return values;
}

std::vector<double> numbers_in_reply(const std::string& line) {
  std::vector<double> numbers;
  std::istringstream words(line);
  for (std::string word; words >> word;) numbers.push_back(std::strtod(word.c_str(), nullptr));
  return numbers;
}

}  // namespace lobatto::cad
