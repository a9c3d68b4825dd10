#pragma once

#include <optional>

#include "estimate/cells/cell_errors.h"
#include "estimate/evidence.h"
#include "estimate/sizes.h"
#include "mesh/search/locate.h"

namespace lobatto {

/// The field of a probe, an extreme, a mean or an integral.
struct ReportedField {
  enum class Kind { unknown, flux, other };

  ReportedField(const Evidence& evidence, const ReportEntry& entry);

  /// Its error at the worst places of a cell, where it is about this large.
  double error_in(const CellError& cell, double magnitude) const;

  Field field;
  Kind kind = Kind::other;  ///< that of the vector or tensor that it is a measure of
  int whole_components;
};

/// The length of that vector or tensor at the corners of one of this rank's cells, at most.
double magnitude_in(const Field& field, const Solution& solution, const Entity& cell);

/// Finds a point among the cells of a report's groups. Collective.
Location locate_for(const ReportEntry& entry, const Mesh& mesh, std::span<const double> coordinates);

}  // namespace lobatto
