#pragma once

#include <string>
#include <vector>

#include "physics/electric/circuit.h"

namespace lobatto {

/// An electric case bound to its mesh, which must outlive it.
struct ElectricModel {
  /// A report of a conductance or capacitance matrix.
  struct Matrix {
    std::string name;
    int ports = 0;
    Circuit circuit;
  };

  /// Collective, and throws on every rank.
  ElectricModel(ElectricCase its_case, const Mesh& mesh);

  /// Throws an Error for the first coefficient that is out of its range, at `points` along each direction. Collective.
  void check_coefficients(int points) const;

  ElectricCase input;
  Circuit circuit;
  MaterialTensors tensors;
  std::vector<Matrix> matrices;
};

}  // namespace lobatto
