#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "base/wording.h"
#include "cluster/doctor/checkup.h"
#include "commands.h"

namespace lobatto {
namespace {

std::string checkup_json(const Checkup& checkup) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](bool known, const Json& value) { return known ? value : Json(); };
  Json document{{"format", 1}, {"versions", Json::object()}, {"backend", checkup.backend}};
  for (const auto& [name, text] : checkup.versions) document["versions"][name] = text;
  for (const auto& [family, runtime] : checkup.runtimes)
    document["gpu_runtimes"][family] = {{"installed", runtime.is_installed},
                                        {"usable", runtime.absence.empty()},
                                        {"library", or_null(!runtime.library.empty(), runtime.library)},
                                        {"reason", or_null(!runtime.absence.empty(), runtime.absence)}};
  for (const Placement& place : checkup.ranks) {
    const bool has_gpu = !place.gpu.empty();
    document["ranks"].push_back({{"rank", place.rank},
                                 {"host", place.host},
                                 {"cores", place.cores},
                                 {"threads", place.threads},
                                 {"gpu", or_null(has_gpu, place.gpu)},
                                 {"gpu_address", or_null(has_gpu, place.gpu_address)},
                                 {"host_bytes_per_second", place.host_bandwidth},
                                 {"device_bytes_per_second", or_null(has_gpu, place.device_bandwidth)}});
  }
  document["gpu_aware_mpi"] = checkup.message_path ? Json(checkup.message_path->takes_device_buffers()) : Json();
  document["halo_seconds"] = or_null(checkup.halo_seconds.has_value(), checkup.halo_seconds.value_or(0));
  document["sum_seconds"] = or_null(checkup.sum_seconds.has_value(), checkup.sum_seconds.value_or(0));
  document["kernel_cache"] = {{"folder", checkup.ranks.front().cache_folder},
                              {"writable", checkup.cache_is_writable()}};
  document["findings"] = Json::array();
  for (const Finding& finding : checkup.findings)
    document["findings"].push_back(
        {{"check", finding.check}, {"problem", finding.problem}, {"remedy", finding.remedy}});
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string rank_table(const std::vector<Placement>& ranks) {
  std::size_t host_width = 4, cores_width = 5;
  for (const Placement& place : ranks) {
    host_width = std::max(host_width, place.host.size());
    cores_width = std::max(cores_width, number_ranges(place.cores).size());
  }
  const auto row = [&](const std::string& rank, const std::string& host, const std::string& cores,
                       const std::string& threads, const std::string& bandwidth, const std::string& gpu) {
    return fmt::format("{:>5}  {:<{}}  {:<{}}  {:>7}  {:>6}  {}\n", rank, host, host_width, cores, cores_width, threads,
                       bandwidth, gpu);
  };
  std::string text = row("rank", "host", "cores", "threads", "GB/s", "GPU");
  for (const Placement& place : ranks)
    text += row(std::to_string(place.rank), place.host, number_ranges(place.cores), std::to_string(place.threads),
                fmt::format("{:.1f}", place.host_bandwidth / 1e9),
                place.gpu.empty()
                    ? "none"
                    : fmt::format("{} at {}, {:.0f} GB/s", place.gpu, place.gpu_address, place.device_bandwidth / 1e9));
  return text;
}

std::string checkup_text(const Checkup& checkup) {
  std::string text;
  const auto add = [&](std::string label, const std::string& value) {
    std::replace(label.begin(), label.end(), '_', ' ');
    text += fmt::format("{:<18}{}\n", label, value);
  };
  for (const auto& [name, number] : checkup.versions) add(name, number);
  for (const auto& [family, runtime] : checkup.runtimes)
    add(family, runtime.absence.empty() ? "usable, with " + runtime.library : "not usable: " + runtime.absence);
  add("backend", checkup.backend + ", which applies a test operator correctly");
  add("kernel cache",
      checkup.ranks.front().cache_folder + (checkup.cache_is_writable() ? ", writable" : ", not writable"));
  double bandwidth = 0;
  for (const Placement& place : checkup.ranks) bandwidth += place.host_bandwidth;
  add("memory bandwidth",
      fmt::format("{:.1f} GB/s on the host, over {}", bandwidth / 1e9, counted(std::ssize(checkup.ranks), "rank")));
  add("halo latency", checkup.halo_seconds ? fmt::format("{:.1f} microseconds; a global sum takes {:.1f}",
                                                         1e6 * *checkup.halo_seconds, 1e6 * *checkup.sum_seconds)
                                           : "none with one rank: run this under mpirun or srun");
  add("device buffers", !checkup.message_path                          ? "not tried without a GPU"
                        : checkup.message_path->takes_device_buffers() ? "MPI takes them"
                                                                       : "not given to MPI");
  text += '\n' + rank_table(checkup.ranks);
  for (const Finding& finding : checkup.findings)
    text += fmt::format("\nfinding: {}\n  {}", finding.problem, finding.remedy);
  return checkup.findings.empty() ? text + "\nNothing was found to be wrong." : text;
}

}  // namespace

ExitStatus doctor_command(const DoctorOptions& options) {
  const Communicator world = Communicator::world();
  if (options.validate) prepare_validation_folder(options.output);
  const Checkup checkup = examine(options.backend, world);
  const std::string json = world.is_root() ? checkup_json(checkup) : "";
  if (world.is_root() && !(options.json && options.validate)) log::info(options.json ? json : checkup_text(checkup));
  return options.validate ? validate_installation(options, checkup.backend, json) : ExitStatus::done;
}

}  // namespace lobatto
