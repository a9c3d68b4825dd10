#include "run/stage/log.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/log.h"
#include "base/threads.h"
#include "base/wording.h"

namespace lobatto {
namespace {

void add_item(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

}  // namespace

std::string describe_memory(double host_bytes, double device_bytes, int ranks) {
  std::string memory = megabytes(host_bytes);
  if (device_bytes > 0) memory += " on the host, " + megabytes(device_bytes) + " on the GPU";
  return memory + (ranks > 1 ? ", for the largest rank" : "");
}

void log_start(const Summary& summary, const Mesh& mesh) {
  static constexpr std::array measures{"length", "area", "volume"};
  std::string cells, devices;
  for (const CellBlock& block : mesh.blocks) {
    const std::string order = block.order > 1 ? fmt::format(" of order {}", block.order) : "";
    const std::int64_t count = mesh.communicator.sum<std::int64_t>(block.count);
    add_item(cells, counted(count, fmt::format("{} cell", name_of(block.shape))) + order);
  }
  log::line("mesh", fmt::format("{}; {} {:.6g}", cells, measures.at(mesh.dimension - 1), summary.mesh.volume));
  for (const std::string& device : summary.devices) add_item(devices, device);
  log::line("backend", fmt::format("{} on {} ({})", summary.backend, counted(summary.ranks, "rank"), devices));
  const int least = mesh.communicator.min(thread_count()), most = mesh.communicator.max(thread_count());
  log::line("threads", fmt::format("{}{} on the host{}", least < most ? fmt::format("{} to ", least) : "", most,
                                   summary.ranks > 1 ? ", for each rank" : ""));
}

void log_unknowns(const Summary& summary) {
  log::line("space", fmt::format("{} at degree {}", counted(summary.dofs, "DoF"), summary.degree));
}

void log_results(const std::filesystem::path& folder) {
  std::string hint;
  for (const char* name : {"solution.pvtu", "solution.pvd"})
    if (std::error_code ignored; std::filesystem::exists(folder / name, ignored))
      hint = fmt::format(" (open {} in ParaView)", name);
  log::line("results", (folder / "").string() + hint);
}

void log_end(const Summary& summary, const std::filesystem::path& folder) {
  const auto& seconds = summary.seconds;
  log::line(
      "time",
      fmt::format("{:.2f} s: mesh {:.2f}, compile {:.2f}, set-up {:.2f}, solve {:.2f}, output {:.2f}, estimate {:.2f}",
                  seconds.total, seconds.mesh, seconds.compile, seconds.setup, seconds.solve, seconds.output,
                  seconds.estimate));
  log::line("memory", describe_memory(summary.memory.host_bytes, summary.memory.device_bytes, summary.ranks));
  log_results(folder);
}

}  // namespace lobatto
