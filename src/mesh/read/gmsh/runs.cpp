#include "mesh/read/gmsh/runs.h"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "base/large_vector.h"

namespace lobatto::gmsh {
namespace {

template <class T>
void make_room(std::vector<T>& list, std::size_t count) {
  list.reserve(count);
  touch_pages(list.data(), count * sizeof(T));
}

/// Growing the lists would cost as much as reading a binary file. Version 2 does not tell its elements' types ahead.
void reserve_records(std::span<const Run> runs, std::size_t file_bytes, MeshSlice& slice) {
  std::size_t nodes = 0;
  std::map<int, std::size_t> elements;
  for (const Run& run : runs) {
    if (run.series() == Run::nodes) nodes += run.count;
    if (run.kind != Run::elements_4) continue;
    slice.elements_of(run.type);  // in the order of the file
    elements[run.type] += run.count;
  }
  make_room(slice.node_numbers, nodes);
  make_room(slice.points, nodes);
  for (MeshSlice::Elements& list : slice.elements) {
    const std::size_t count = elements[list.type];
    make_room(list.numbers, count);
    make_room(list.lines, count);
    make_room(list.labels, count);
    // The lines of a damaged file may be far shorter than their type says.
    make_room(list.nodes, std::min(count * element_kind(list.type).value().nodes.size(), file_bytes / 2));
  }
}

void append_records(const MeshSlice& part, MeshSlice& slice) {
  const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
  append(slice.node_numbers, part.node_numbers);
  append(slice.points, part.points);
  for (const MeshSlice::Elements& more : part.elements) {
    MeshSlice::Elements& list = slice.elements_of(more.type);
    append(list.numbers, more.numbers);
    append(list.lines, more.lines);
    append(list.labels, more.labels);
    append(list.entities, more.entities);
    append(list.nodes, more.nodes);
  }
  for (const auto& [label, tags] : part.group_tags) slice.group_tags[label] = tags;
  for (std::size_t i = 0; i < part.periods.size(); ++i) append(slice.periods[i].pairs, part.periods[i].pairs);
}

/// Runs that one thread reads in a row.
struct Stretch {
  std::span<const Run> runs;
  MeshSlice records{};
  std::optional<Error> fault{};
  std::int64_t fault_position = 0;

  void read(const MappedFile& file, MeshSlice& slice) {
    Scanner in(slice.file, file);
    ElementKinds kinds;
    for (const Run& run : runs) {
      try {
        read_run(in, run, kinds, slice);
      } catch (const std::exception&) {
        fault = current_error();
        fault_position = static_cast<std::int64_t>(run.start.position);
        return;
      }
    }
  }
};

/// Takes from the front of `runs` a few stretches for each thread.
std::vector<Stretch> take_stretches(std::span<const Run>& runs) {
  constexpr std::int64_t least_records = 2048;
  std::vector<Stretch> stretches;
  while (!runs.empty() && std::ssize(stretches) < std::int64_t{4} * thread_count()) {
    std::size_t count = 0;
    for (std::int64_t records = 0; count < runs.size() && records < least_records;) records += runs[count++].count;
    stretches.push_back({runs.first(count)});
    runs = runs.subspan(count);
  }
  return stretches;
}

}  // namespace

void read_runs(const MappedFile& file, std::span<const Run> runs, MeshSlice& slice, FirstError& first) {
  const auto has_failed = [&](const Stretch& stretch) {
    if (stretch.fault) first.note(stretch.fault_position, [&] { return *stretch.fault; });
    return stretch.fault.has_value();
  };
  reserve_records(runs, file.text().size(), slice);
  if (thread_count() == 1) {
    Stretch all{runs};
    all.read(file, slice);
    has_failed(all);
    return;
  }
  while (!runs.empty()) {
    std::vector<Stretch> stretches = take_stretches(runs);
    for_each_index(std::ssize(stretches), 1, [&](std::int64_t index) {
      MeshSlice& records = stretches[index].records;
      records.file = slice.file;
      records.periods.resize(slice.periods.size());
      stretches[index].read(file, records);
    });
    file.release();
    for (const Stretch& stretch : stretches) {
      if (has_failed(stretch)) return;
      append_records(stretch.records, slice);
    }
  }
}

}  // namespace lobatto::gmsh
