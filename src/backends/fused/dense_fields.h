#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backends/grouping.h"
#include "backends/term.h"

namespace lobatto {

/// A field of a term on cells without a tensor basis, as kernels/fused/dense_fields.h sees it.
struct DenseField {
  FieldType type;
  FieldSpec spec;
  int index = 0;  ///< on its side of the law
  bool is_output = false;
  bool is_direct = false;  ///< values alone, at nodes that are the points

  bool has_matrix() const { return spec.basis && !is_direct; }
  int nodes() const { return spec.basis ? spec.basis->nodes : 0; }

  /// An entry of its matrix, which is 0 past the last node. Past the last point, an input's repeats that point, so that
  /// the law sees valid numbers, and an output's is 0.
  double entry(int slot, int point, int node) const;
};

/// The inputs, then the outputs.
std::vector<DenseField> dense_fields(const TermSpec& spec);

/// Source text that defines `Kernel`, and the tables that its run() takes.
struct DenseSource {
  std::string text;
  std::vector<double> tables;
};

/// Defines `Form`, with `members` among its own. `append_matrix` lays out the matrix of each field that has one.
DenseSource dense_form(const TermSpec& spec, const std::string& members,
                       const std::function<void(const DenseField&, std::vector<double>&)>& append_matrix);

/// Defines the lists `Input<name>` and `Output<name>`, of a type for each field.
std::string type_lists(const TermSpec& spec, const std::string& name,
                       const std::function<std::string(const DenseField&)>& type_for);

}  // namespace lobatto
