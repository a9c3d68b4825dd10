#include "fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/environment.h"
#include "base/log.h"
#include "io/checkpoint/checkpoint_file.h"
#include "io/table/point_file.h"
#include "mesh/geometry/geometry.h"
#include "mesh/load/load_mesh.h"
#include "run/read_case.h"

namespace lobatto::test {
namespace {

/// A file in memory with these bytes, until the next call.
std::string file_with(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    throw std::runtime_error("cannot store the input");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

void fuzz_expression(std::string_view text) {
  const Expression expression =
      Expression::parse(std::string(text), {{"a", 2}, {"k0", -0.5}}, {"case.yaml", 1}, "value");
  const Point at{0.3, -1.5, 2};
  Point gradient{};
  expression.with_gradient(at, gradient, 0.5);
  const double value = expression(at, 0.5, 300);
  require(!expression.is_constant() || std::isfinite(value), "a constant is not finite");
  require(std::isnan(value) || expression.times(-1)(at, 0.5, 300) == -value, "negating changes more than the sign");
}

void fuzz_csv(std::string_view bytes) {
  const PointTable table = read_point_file(Communicator::self(), file_with(bytes), {},
                                           {.dimension = 2, .optional = {"power", "mass"}, .labels = true});
  require(!table.positions.empty() && table.lines.size() == table.positions.size(), "rows are missing");
  require(std::is_sorted(table.lines.begin(), table.lines.end()), "the rows are out of order");
  for (const Point& at : table.positions)
    require(std::isfinite(at[0]) && std::isfinite(at[1]) && std::isfinite(at[2]), "a coordinate is not finite");
  for (const auto& column : table.columns) require(column.second.size() == table.lines.size(), "a column is short");
}

void fuzz_case(std::string_view bytes) {
  const std::string completed = read_staged_case(file_with(bytes), {}, Communicator::self()).completed_text;
  try {
    read_staged_case(file_with(completed), {}, Communicator::self());
  } catch (const Error& error) {
    throw std::logic_error(std::string("the completed case is refused: ") + error.what());
  }
}

/// With the checksums put right, as docs/checkpoints.md has them, so that damage gets past them.
std::string resealed(std::string_view given) {
  constexpr std::size_t word = 8, entry_bytes = 24, nodes = 32, head_checksum = 56, entries = 64;
  std::string bytes(given);
  if (bytes.size() < entries) return bytes;
  const auto get = [&](std::size_t at) {
    std::uint64_t value = 0;
    if (at + word <= bytes.size()) std::memcpy(&value, &bytes[at], word);
    return std::min<std::size_t>(value, bytes.size() - entries);
  };
  const std::size_t head_end = entries + get(entry_bytes);
  std::size_t row = head_end;
  // The number of rows, their width and their checksum follow one another, for the nodes as for a table.
  const auto seal_rows = [&](std::size_t at) {
    const std::size_t row_bytes = (2 + get(at + word)) * word;
    std::uint64_t sum = 0;
    for (std::size_t left = get(at); left > 0 && row < bytes.size(); --left, row += row_bytes)
      sum += stable_hash(given.substr(row, row_bytes));
    std::memcpy(&bytes[at + 2 * word], &sum, word);
  };
  seal_rows(nodes);
  for (std::size_t name = entries, value = 0; name + word < head_end; name = value + word + get(value)) {
    value = name + word + get(name);
    if (given.substr(name + word).starts_with("table ") && value + 4 * word <= head_end) seal_rows(value + word);
  }
  const std::uint64_t sum = stable_hash(std::string_view(bytes).substr(entries, head_end - entries),
                                        stable_hash({bytes.data(), head_checksum}));
  std::memcpy(&bytes[head_checksum], &sum, word);
  return bytes;
}

void fuzz_checkpoint(std::string_view bytes) {
  const CheckpointFile file(file_with(resealed(bytes)), Communicator::self());
  const std::vector<RowKey> keys{{2, 0}, {1, 5}};
  require(file.values_of(keys).size() == keys.size() * file.width(), "values are missing");
  for (const char* table : {"damage 1", "strain 3"})
    if (const std::optional<int> width = file.width(table))
      require(file.values_of(table, keys).size() == keys.size() * *width, "a table's values are missing");
  file.entry("history");
}

void fuzz_mesh(std::string_view bytes) {
  MeshSource source;
  source.file = file_with(bytes);
  source.periodic = bytes.find("$Periodic") != std::string_view::npos;
  const Mesh mesh = load_mesh(source, Communicator::self());
  require(global_cell_count(mesh) > 0, "the mesh has no cells");
  for (const Group& group : mesh.groups)
    for (const Entity& member : group.members)
      require(member.cell < mesh.blocks.at(member.block).count, "a group's member has no cell");
}

}  // namespace

bool run_fuzz_target(std::string_view target, std::string_view bytes) {
  static const std::map<std::string_view, std::function<void(std::string_view)>> targets{
      {"expression", fuzz_expression},
      {"csv", fuzz_csv},
      {"case", fuzz_case},
      {"mesh", fuzz_mesh},
      {"checkpoint", fuzz_checkpoint}};
  try {
    targets.at(target)(bytes);
    return true;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    return false;
  }
}

}  // namespace lobatto::test

#ifdef LOBATTO_FUZZ_TARGET
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  [[maybe_unused]] static const auto* const environment = new lobatto::Environment();  // it outlives libFuzzer
  lobatto::log::set_quiet(true);
  lobatto::test::run_fuzz_target(LOBATTO_FUZZ_TARGET, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
#endif
