#pragma once

#include <memory>
#include <vector>

#include "basis/element.h"
#include "basis/quadrature.h"

namespace lobatto {

/// The points at which a term evaluates its law, in the form that kernels use.
struct Rule {
  int dimension = 0;
  bool tensor = false;
  Quadrature factor;  ///< on tensor cells the rule on the line, of which this is a power; else the whole rule

  int size() const;
};

/// quadrature_with(shape, count).
Rule gauss_rule(Shape shape, int count);

/// The element's nodes as points: the Gauss-Lobatto rule on tensor cells; on other shapes the weights are 0.
Rule nodal_rule(const Element& element);

struct EdgeLines;

/// Matrices from a cell's nodes to a rule's points. On tensor cells they are the line's, applied along each direction
/// in turn, and the nodes have x fastest; a derivative takes `derivatives` along its own direction and `values` along
/// the others. Only terms that are applied repeatedly may rely on these being an element's true tables.
///
/// Any cell may have whole matrices instead, with x fastest among a tensor rule's points. Edge elements do, and their
/// `derivatives` have a table for each slot of a field without values.
struct Basis {
  int dimension = 0;
  bool tensor = false;
  int nodes = 0;                    ///< along a direction, on tensor cells
  int points = 0;                   ///< likewise
  std::vector<double> values;       ///< [point][node]
  std::vector<double> derivatives;  ///< [direction][point][node]; one direction on tensor cells
  bool modal = false;  ///< the rows of `values` are even functions on the line, then odd ones; no derivatives are used
  std::shared_ptr<const EdgeLines> edge_lines = nullptr;  ///< the factors of an edge element's matrices on hexahedra

  int cell_nodes() const;
  int cell_points() const;
  /// Whether `values` is the identity.
  bool is_collocated() const;
};

/// A component has the open basis along its own direction, and the closed one along the others.
struct EdgeLines {
  Basis closed;
  Basis open;
  bool has_values = false;  ///< among the slots
  bool has_curl = false;
};

std::shared_ptr<const Basis> make_basis(const Element& element, const Rule& rule);

}  // namespace lobatto
