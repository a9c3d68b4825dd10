#include "results/restart/saved_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/exchange.h"
#include "results/restart/identity.h"
#include "results/restart/saved_totals.h"

namespace lobatto {
namespace {

constexpr std::string_view number_prefix = "number ";
constexpr const char* nodal_names_entry = "nodal arrays";

std::string nodal_names(const State& state) {
  std::string names;
  for (const State::NodalArray& array : state.arrays) names += array.name + '\n';
  return names;
}

/// A cell array has a table for each width, so the file does not depend on how the cells are grouped into parts.
std::string table_name(const State::CellArray& array, int width) { return fmt::format("{} {}", array.name, width); }

/// The widths of the array's cells, on any rank. Collective.
std::vector<int> widths_of(const State::CellArray& array, const Communicator& communicator) {
  std::vector<std::int64_t> widths;
  for (const State::CellValues& part : array.parts)
    if (!part.cells.empty()) widths.push_back(part.width);
  widths = distinct_numbers(communicator, widths);
  return {widths.begin(), widths.end()};
}

KeyedRows cell_rows(const State::CellArray& array, int width, const Mesh& mesh) {
  KeyedRows rows(width);
  for (const State::CellValues& part : array.parts) {
    if (part.width != width) continue;
    if (part.values.size() != part.cells.size() * width)
      throw std::logic_error(fmt::format("the cell array {} has too few values, or too many", array.name));
    rows.reserve_more(part.cells.size());
    for (std::size_t i = 0; i < part.cells.size(); ++i)
      rows.add(cell_key(mesh.blocks[part.block], part.cells[i]), std::span(part.values).subspan(i * width, width));
  }
  return rows;
}

void read_cell_rows(const CheckpointFile& file, int width, const Mesh& mesh, State::CellArray& array) {
  const bool has_defaults = mesh.communicator.any(
      std::ranges::any_of(array.parts, [](const State::CellValues& part) { return !part.values.empty(); }));
  if (has_defaults && file.width(table_name(array, width)) != width) return;
  if (file.width(table_name(array, width)) != width)
    throw damaged_checkpoint(file.path(), fmt::format("it lacks '{}' with {} values in a cell", array.name, width));
  std::vector<RowKey> keys;
  for (const State::CellValues& part : array.parts)
    if (part.width == width)
      for (const int cell : part.cells) keys.push_back(cell_key(mesh.blocks[part.block], cell));
  const std::vector<double> values = file.values_of(table_name(array, width), keys);
  auto next = values.begin();
  for (State::CellValues& part : array.parts) {
    if (part.width != width) continue;
    part.values.assign(next, next + std::ssize(part.cells) * width);
    next += std::ssize(part.values);
  }
}

}  // namespace

SavedState::SavedState(const Space& space, int components)
    : space_(&space), components_(components), node_keys_(node_keys(space)) {}

KeyedRows SavedState::node_rows(const State& state) const {
  std::vector<double> row(state.arrays.size() * components_);
  KeyedRows rows(static_cast<int>(row.size()));
  rows.reserve_more(space_->owned_count);
  for (std::size_t node = 0; node < static_cast<std::size_t>(space_->owned_count); ++node) {
    auto next = row.begin();
    for (const State::NodalArray& array : state.arrays)
      next = std::copy_n(&array.values[node * components_], components_, next);
    rows.add(node_keys_[node], row);
  }
  return rows;
}

Writers SavedState::write(const std::filesystem::path& file, const State& state, CheckpointEntries entries) const {
  const Mesh& mesh = *space_->mesh;
  for (const auto& [name, number] : state.numbers)
    entries[std::string(number_prefix) + name] = as_bytes<double>({number});
  entries[nodal_names_entry] = nodal_names(state);
  KeyedRows nodes(0);
  mesh.communicator.together([&] { nodes = node_rows(state); });
  std::map<std::string, KeyedRows> tables;
  for (const State::CellArray& array : state.cell_arrays)
    for (const int width : widths_of(array, mesh.communicator))
      mesh.communicator.together([&] { tables.emplace(table_name(array, width), cell_rows(array, width, mesh)); });
  return write_checkpoint_file(file, mesh.communicator, std::move(entries), nodes, tables);
}

void SavedState::read_nodal_arrays(const CheckpointFile& file, State& state) const {
  const auto arrays = static_cast<int>(state.arrays.size());
  const auto names = file.entries().find(nodal_names_entry);  // format 1 has none
  if (file.width() != arrays * components_ || (names != file.entries().end() && names->second != nodal_names(state)))
    throw damaged_checkpoint(file.path(), "it has other vectors");
  const std::vector<double> values = file.values_of(node_keys_);
  for (std::size_t i = 0; i < values.size(); ++i) state.arrays[i / components_ % arrays].values.push_back(values[i]);
}

State SavedState::read(const CheckpointFile& file, State state) const {
  for (const auto& entry : file.entries())
    if (entry.first.starts_with(number_prefix))
      for (const double number : numbers_in<double>(entry.second))
        state.numbers[entry.first.substr(number_prefix.size())] = number;
  read_nodal_arrays(file, state);
  const Mesh& mesh = *space_->mesh;
  for (State::CellArray& array : state.cell_arrays)
    for (const int width : widths_of(array, mesh.communicator)) read_cell_rows(file, width, mesh, array);
  return state;
}

}  // namespace lobatto
