#include "physics/electric/circuit.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "base/text.h"
#include "mesh/groups.h"
#include "model/binding/axis_values.h"
#include "model/binding/periodic_values.h"
#include "model/binding/unconstrained_parts.h"
#include "model/interfaces/ties.h"
#include "model/sampling/describe.h"
#include "space/split_space.h"

namespace lobatto {
namespace {

constexpr int no_conductor = Circuit::given - 1;

constexpr ScalarWords conductor_words{
    .unknown = "voltage",
    .flow = "current",
    .for_inner_flow =
        "For the current that crosses them, report the integral of current_density over the group, or the current "
        "through a terminal on one side of it.",
    .for_outer_resistance = "For a resistance behind a terminal, mesh a thin layer.",
    .for_loaded_resistance = "For a terminal with a contact resistance, put the resistance on faces beside it."};

constexpr ScalarWords dielectric_words{
    .unknown = "voltage",
    .flow = "electric flux",
    .for_inner_flow = "Name a conductor: a group with a voltage, a charge or `floating`."};

/// Each name gets entries of its own, so that a matrix can tell them apart.
void hold(Circuit& circuit, const Located<std::string>& name, const Expression& voltage, int terminal, int degree) {
  for (FixedValue& entry : bind_fixed_value(*circuit.mesh, {name}, voltage, degree)) {
    entry.is_given = terminal == Circuit::given;
    circuit.fixed.push_back(std::move(entry));
    circuit.terminal_of.push_back(terminal);
    circuit.names.push_back(name);
  }
}

void add_resistances(Circuit& circuit, const ElectricCase& input) {
  circuit.contacts.clear();
  for (const ElectricBoundaryEntry& entry : input.boundaries)
    if (entry.resistance) circuit.add_contact(entry.groups, *entry.resistance);
}

/// [node]: its terminal, or Circuit::given, or no_conductor.
std::vector<int> conductors_at_nodes(const Circuit& circuit, const Space& space, const FixedNodes& fixed) {
  std::vector<int> conductors(space.count, no_conductor);
  for (std::size_t i = 0; i < fixed.nodes.size(); ++i)
    conductors[fixed.nodes[i]] = circuit.terminal_of[fixed.entries[i]];
  return conductors;
}

/// A conductor, other than its own, that has some but not all of the nodes of one of the entry's members; or else
/// no_conductor.
int conductor_touching(const Circuit& circuit, std::size_t entry, const Space& space,
                       const std::vector<int>& at_nodes) {
  const std::vector<const Group*>& groups = circuit.fixed[entry].groups;
  int found = no_conductor;
  for (const Batch& batch : batches_of(*space.mesh, groups)) {
    const ClosureNodes nodes(batch, space);
    const auto [first, end] = nodes.range(groups.front()->origin.holds_middles);
    for (const int cell : batch.cells)
      for (int node = first; node < end; ++node) {
        const int here = at_nodes[nodes(cell, node)];
        const int beside = at_nodes[nodes(cell, first)];
        if (here != beside) found = std::max(found, here != circuit.terminal_of[entry] ? here : beside);
      }
  }
  return space.mesh->communicator.max(found);
}

/// The pairs of a part of the mesh and a conductor in it, on this rank.
std::set<std::pair<int, int>> conductors_in_parts(const Parts& parts, const Space& space,
                                                  const std::vector<int>& at_nodes) {
  std::set<std::pair<int, int>> pairs;
  for (std::size_t block = 0; block < space.cell_nodes.size(); ++block) {
    const std::vector<std::int32_t>& nodes = space.cell_nodes[block];
    for (std::size_t i = 0; i < nodes.size(); ++i)
      if (at_nodes[nodes[i]] != no_conductor)
        pairs.emplace(parts.part[block][i / (nodes.size() / parts.part[block].size())], at_nodes[nodes[i]]);
  }
  return pairs;
}

/// Every part needs a fixed voltage, or a chain of terminals to a part that has one.
void require_grounded(const Circuit& circuit, const Space& space, const FixedNodes& fixed, const Place& place) {
  const Mesh& mesh = *circuit.mesh;
  const Parts parts = tied_parts(mesh, circuit.ties.get());
  const auto pairs = conductors_in_parts(parts, space, conductors_at_nodes(circuit, space, fixed));

  // The parts, then the fixed voltages as one, then the terminals.
  std::vector<std::int32_t> grounded(parts.count + 1 + circuit.terminals.size());
  grounded[parts.count] = 1;
  for (std::vector<std::int32_t> before; before != grounded;) {
    before = grounded;
    for (const auto& [part, conductor] : pairs) {
      std::int32_t& other = grounded[parts.count + 1 + conductor];
      grounded[part] = other = std::max(grounded[part], other);
    }
    mesh.communicator.reduce(std::span(grounded), MPI_MAX);
  }
  grounded.resize(parts.count);
  if (std::find(grounded.begin(), grounded.end(), 0) == grounded.end()) return;

  if (parts.count == 1)
    throw input_error(
        place, "nothing fixes the voltage, so it could take any level",
        "Give some boundary a voltage, such as `voltage: 0` for ground. A later entry on the same nodes, or "
        "on their periodic partners, overrides it.");
  const int loose = first_unconstrained_part(mesh, parts, grounded);
  throw input_error(
      place,
      fmt::format("nothing fixes the voltage of one of the mesh's {} separate parts; it has {}", parts.count,
                  describe_cells(mesh, [&](int block, int cell) { return parts.part[block][cell] == loose; })),
      "Give each part a voltage, or join it to another by a terminal that has groups in both. Parts that should touch "
      "must share their nodes: in Gmsh, join them with BooleanFragments or Coherence.");
}

double middle_of_given_voltages(const Circuit& circuit, const FixedNodes& fixed) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::array<double, 2> extremes{infinity, infinity};  // the least, and minus the greatest
  for (std::size_t i = 0; i < fixed.nodes.size(); ++i)
    if (circuit.terminal_of[fixed.entries[i]] == Circuit::given)
      extremes = {std::min(extremes[0], fixed.values[i]), std::min(extremes[1], -fixed.values[i])};
  circuit.mesh->communicator.reduce(std::span<double>(extremes), MPI_MIN);
  return extremes[0] / 2 - extremes[1] / 2;
}

/// The entries of the circuit that hold one of a port's groups, with the rest of any terminal among them.
std::vector<bool> entries_of_port(const Circuit& circuit, const Located<std::string>& port) {
  const std::vector<const Group*> groups = find_held_groups(*circuit.mesh, port.value, port.place);
  std::vector<bool> chosen;
  std::set<int> terminals;
  for (std::size_t entry = 0; entry < circuit.fixed.size(); ++entry) {
    const std::vector<const Group*>& held = circuit.fixed[entry].groups;
    chosen.push_back(std::find_first_of(held.begin(), held.end(), groups.begin(), groups.end()) != held.end());
    if (chosen.back() && circuit.terminal_of[entry] != Circuit::given) terminals.insert(circuit.terminal_of[entry]);
  }
  for (std::size_t entry = 0; entry < chosen.size(); ++entry)
    if (terminals.contains(circuit.terminal_of[entry])) chosen[entry] = true;
  return chosen;
}

/// [entry of `fixed`]: its port, or Circuit::given.
std::vector<int> ports_of_entries(const Circuit& circuit, const GroupNames& ports) {
  std::vector<int> port_of(circuit.fixed.size(), Circuit::given);
  for (int port = 0; port < std::ssize(ports); ++port) {
    const std::vector<bool> chosen = entries_of_port(circuit, ports[port]);
    for (std::size_t entry = 0; entry < chosen.size(); ++entry) {
      if (!chosen[entry]) continue;
      if (port_of[entry] != Circuit::given)
        throw input_error(ports[port].place,
                          fmt::format("{} and {} are one conductor, so a matrix cannot have both",
                                      in_quotes(ports[port_of[entry]].value), in_quotes(ports[port].value)),
                          "Name each conductor once. The groups of one terminal are joined: to keep them apart, give "
                          "each an entry of its own.");
      port_of[entry] = port;
    }
  }
  return port_of;
}

}  // namespace

Circuit bind_circuit(const ElectricCase& input, const Mesh& mesh) {
  Circuit circuit;
  circuit.mesh = &mesh;
  circuit.words = input.medium == Medium::conductor ? conductor_words : dielectric_words;
  circuit.material_of = assign_materials(input, mesh);
  for (const ElectricBoundaryEntry& entry : input.boundaries) {
    if (!entry.voltage && !entry.total) continue;
    const int terminal = entry.total ? static_cast<int>(circuit.terminals.size()) : Circuit::given;
    if (entry.total) circuit.terminals.push_back({entry.groups.front(), *entry.total});
    for (const Located<std::string>& name : entry.groups)
      hold(circuit, name, entry.voltage.value_or(Expression(0, name.place)), terminal, input.degree.value);
  }
  refuse_values_on_axis(circuit.fixed, mesh);
  add_resistances(circuit, input);
  circuit.add_ties(input);

  const SplitSpace coarsest = make_split_space(mesh, 1, circuit.seams());
  const FixedNodes fixed = fix_nodes(circuit.fixed, coarsest.space);
  require_separate_terminals(circuit, coarsest.space, fixed);
  require_periodic_values(circuit.fixed, mesh);
  require_grounded(circuit, coarsest.space, fixed, input.boundaries_place);
  circuit.datum = middle_of_given_voltages(circuit, fixed);
  return circuit;
}

Circuit with_ports(Circuit circuit, const ElectricCase& input, const GroupNames& ports) {
  const std::size_t entries_of_case = circuit.fixed.size();
  for (const Located<std::string>& port : ports)
    if (const std::vector<bool> held = entries_of_port(circuit, port);
        std::find(held.begin(), held.end(), true) == held.end())
      hold(circuit, port, Expression(0, port.place), Circuit::given, input.degree.value);
  refuse_values_on_axis(circuit.fixed, *circuit.mesh);
  if (circuit.fixed.size() > entries_of_case) {  // both depend on the new entries
    add_resistances(circuit, input);
    circuit.add_ties(input);
  }

  std::vector<int> terminal_of = ports_of_entries(circuit, ports);
  std::vector<Terminal> terminals;
  for (const Located<std::string>& port : ports) terminals.push_back({port});
  std::map<int, int> renumbered;
  for (std::size_t entry = 0; entry < terminal_of.size(); ++entry) {
    const int old = circuit.terminal_of[entry];
    if (terminal_of[entry] != Circuit::given || old == Circuit::given) continue;
    if (renumbered.emplace(old, terminals.size()).second) terminals.push_back({circuit.terminals[old].name});
    terminal_of[entry] = renumbered[old];
  }
  circuit.terminals = std::move(terminals);
  circuit.terminal_of = std::move(terminal_of);

  const SplitSpace coarsest = make_split_space(*circuit.mesh, 1, circuit.seams());
  require_separate_terminals(circuit, coarsest.space, fix_nodes(circuit.fixed, coarsest.space));
  return circuit;
}

void require_separate_terminals(const Circuit& circuit, const Space& space, const FixedNodes& fixed) {
  if (circuit.terminals.empty()) return;
  const std::vector<int> at_nodes = conductors_at_nodes(circuit, space, fixed);
  for (std::size_t entry = 0; entry < circuit.fixed.size(); ++entry) {
    const int other = conductor_touching(circuit, entry, space, at_nodes);
    if (other == no_conductor) continue;
    const Located<std::string>& name = circuit.names[entry];
    throw input_error(
        other == Circuit::given ? name.place : circuit.terminals[other].name.place,
        fmt::format("{} touches {}, so the two are short-circuited", in_quotes(name.value),
                    other == Circuit::given ? "a fixed voltage" : in_quotes(circuit.terminals[other].name.value)),
        "A terminal, or a conductor of a matrix, must share no node with another. Leave a gap between them. If they "
        "are one conductor, name both in one entry.");
  }

  std::vector<std::int32_t> has_nodes(circuit.terminals.size());
  for (const int entry : fixed.entries)
    if (circuit.terminal_of[entry] != Circuit::given) has_nodes[circuit.terminal_of[entry]] = 1;
  space.mesh->communicator.reduce(std::span(has_nodes), MPI_MAX);
  for (std::size_t terminal = 0; terminal < has_nodes.size(); ++terminal)
    if (const Located<std::string>& name = circuit.terminals[terminal].name; has_nodes[terminal] == 0)
      throw input_error(name.place,
                        fmt::format("all the nodes of {} belong to another conductor", in_quotes(name.value)),
                        "Where entries overlap, the later one wins, and a group that only a matrix names comes last. "
                        "Give each conductor one entry, and use that entry's name for it in a matrix.");
}

}  // namespace lobatto
