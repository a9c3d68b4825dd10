#pragma once

#include <string>
#include <vector>

#include "model/scalar/scalar_model.h"
#include "physics/electric/case.h"

namespace lobatto {

/// Groups at one voltage, which is not given.
struct Terminal {
  Located<std::string> name;        ///< its first group
  Expression total = Expression();  ///< the current or charge that it puts in; the same everywhere
};

/// The conductors of one boundary-value problem. Every solve fixes the voltage of them all: that of a terminal is found
/// by combining solves.
struct Circuit : ScalarModel {
  static constexpr int given = -1;

  std::vector<Terminal> terminals;
  std::vector<int> terminal_of;             ///< [entry of `fixed`]: its terminal, or `given` for a fixed voltage
  std::vector<Located<std::string>> names;  ///< [entry of `fixed`]: its group
};

/// That of the case's boundaries. Throws an Error if the voltage could take any level in some part of the mesh.
/// Collective, and throws on every rank.
Circuit bind_circuit(const ElectricCase& input, const Mesh& mesh);

/// That of a matrix report. Its first terminals are the ports, in their order, and the case's other terminals follow.
/// Its `fixed` starts with the case's, and has more only for a port that the case gives no condition. Collective; so
/// are its errors.
Circuit with_ports(Circuit circuit, const ElectricCase& input, const GroupNames& ports);

/// Throws an Error if a terminal touches another conductor, or has no node of its own. `fixed` is on the space.
/// Collective.
void require_separate_terminals(const Circuit& circuit, const Space& space, const FixedNodes& fixed);

}  // namespace lobatto
