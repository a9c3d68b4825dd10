#include "mesh/read/gmsh/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace lobatto::gmsh {
namespace {

bool is_polytope(int type) { return type == 34 || type == 35 || type == 69 || type == 140; }

Point read_point(Scanner& in) {
  const Point point{in.real(), in.real(), in.real()};
  if (!std::all_of(point.begin(), point.end(), [](double x) { return std::abs(x) < MeshSlice::furthest; }))
    throw in.damaged(fmt::format("a node lies at ({}, {}, {})", point[0], point[1], point[2]));
  return point;
}

void end_node(Scanner& in, int parameters) {
  while (parameters-- > 0) in.real();
  in.end_record();
}

/// What version 2 has between a point and its parameters; returns how many those are.
int read_parameter_count(Scanner& in) {
  const int dimension = read_dimension(in);
  in.integer();
  return dimension % 3;
}

/// Version 2's binary elements come in groups that share a header.
void enter_binary_element(Scanner& in, Run& run) {
  while (run.under_header == 0) {
    run.type = in.integer();
    run.under_header = in.checked_count(in.size(), "elements");
    run.extras = in.integer();
  }
  --run.under_header;
}

void skip_element(Scanner& in, Run& run, ElementKinds& kinds) {
  if (!in.is_binary()) return in.skip_line();
  if (run.kind == Run::elements_2) {
    enter_binary_element(in, run);
    in.skip_integers(in.checked_count(run.extras, "tags"));
  }
  in.skip_sizes(1 + std::ssize(kinds.of(run.type, in).nodes));
}

void read_element(Scanner& in, Run& run, ElementKinds& kinds, MeshSlice& slice) {
  const bool has_tags = run.kind == Run::elements_2;
  if (has_tags && in.is_binary()) enter_binary_element(in, run);
  const int line = in.next_line();
  const std::int64_t number = in.size();
  if (has_tags && !in.is_binary()) {
    run.type = in.integer();
    run.extras = in.integer();
  }
  const ElementKind& kind = kinds.of(run.type, in);
  MeshSlice::Elements& elements = slice.elements_of(run.type);
  if (has_tags) {
    run.label = in.checked_count(run.extras, "tags") > 0 ? read_unsigned_tag(in) : 0;
    const int entity = run.extras > 1 ? read_unsigned_tag(in) : 0;
    if (!slice.periods.empty()) elements.entities.push_back(entity);
    for (int tag = 2; tag < run.extras; ++tag) in.integer();
    if (run.label != 0 && (elements.labels.empty() || elements.labels.back() != run.label))
      slice.group_tags[{dimension_of(kind.shape), run.label}] = {run.label};
  }
  elements.numbers.push_back(number);
  elements.lines.push_back(line);
  elements.labels.push_back(run.label);
  for (std::size_t node = 0; node < kind.nodes.size(); ++node) elements.nodes.push_back(in.size());
  if (line != 0 && in.line() != line)
    throw input_error({slice.file, line},
                      fmt::format("element {} has fewer than its {} nodes", number, kind.nodes.size()), save_again);
  in.end_record();
}

}  // namespace

Run::Series Run::series() const {
  switch (kind) {
    case points_4: return points;
    case elements_2:
    case elements_4: return elements;
    case node_pairs: return pairs;
    default: return nodes;
  }
}

const ElementKind& ElementKinds::of(int type, const Scanner& in) {
  if (const auto known = kinds_.find(type); known != kinds_.end()) return known->second;
  std::optional<ElementKind> kind = element_kind(type);
  if (!kind)
    throw input_error(in.place(), fmt::format("Gmsh's element type {} is not supported", type),
                      is_polytope(type)
                          ? "Polygons, polyhedra and trihedra cannot be solved: mesh with the usual shapes."
                          : "Use an order of 8 or less, and above order 2 set Mesh.SecondOrderIncomplete = 0.");
  return kinds_[type] = std::move(*kind);
}

int read_dimension(Scanner& in) {
  const int value = in.integer();
  if (value < 0 || value > 3) throw in.damaged(fmt::format("expected a dimension, 0 to 3, but found {}", value));
  return value;
}

int read_unsigned_tag(Scanner& in) { return std::abs(std::max(in.integer(), -std::numeric_limits<int>::max())); }

void skip_run(Scanner& in, Run& run, ElementKinds& kinds) {
  for (std::int64_t left = run.count; left > 0; --left) {
    switch (run.kind) {
      case Run::nodes_2:
      case Run::parametric_nodes_2:
        in.skip_sizes(1);
        in.skip_reals(3);
        if (run.kind == Run::parametric_nodes_2) in.skip_reals(read_parameter_count(in));
        break;
      case Run::node_numbers_4: in.skip_sizes(1); break;
      case Run::points_4: in.skip_reals(3 + run.extras); break;
      case Run::elements_2:
      case Run::elements_4: skip_element(in, run, kinds); break;
      case Run::node_pairs: in.skip_sizes(2); break;
    }
    in.release_behind();
  }
}

void read_run(Scanner& in, Run run, ElementKinds& kinds, MeshSlice& slice) {
  in.resume(run.start);
  for (std::int64_t left = run.count; left > 0; --left) {
    switch (run.kind) {
      case Run::nodes_2:
      case Run::parametric_nodes_2:
        slice.node_numbers.push_back(in.size());
        slice.points.push_back(read_point(in));
        end_node(in, run.kind == Run::parametric_nodes_2 ? read_parameter_count(in) : 0);
        break;
      case Run::node_numbers_4: slice.node_numbers.push_back(in.size()); break;
      case Run::points_4:
        slice.points.push_back(read_point(in));
        end_node(in, run.extras);
        break;
      case Run::elements_2:
      case Run::elements_4: read_element(in, run, kinds, slice); break;
      case Run::node_pairs: slice.periods[run.label].pairs.push_back({in.size(), in.size()}); break;
    }
    in.release_behind();
  }
}

PartitionsOfRun partitions_of_run(Scanner& in, Run run, ElementKinds& kinds) {
  PartitionsOfRun found;
  std::vector<int> tags;  // the group, the entity, how many partitions follow, the owner, and the others negated
  in.resume(run.start);
  for (std::int64_t left = run.count; left > 0; --left, in.release_behind()) {
    if (in.is_binary()) enter_binary_element(in, run);
    in.size();
    if (!in.is_binary()) {
      run.type = in.integer();
      run.extras = in.integer();
    }
    tags.resize(in.checked_count(run.extras, "tags"));
    for (int& tag : tags) tag = in.integer();
    in.skip_sizes(std::ssize(kinds.of(run.type, in).nodes));
    if (tags.size() < 4 || tags[2] != run.extras - 3 || tags[3] < 1) continue;
    found.owners.insert(tags[3]);
    found.has_ghosts = found.has_ghosts || tags.back() < 0;
  }
  return found;
}

}  // namespace lobatto::gmsh
