#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lobatto {

/// What an error comes from.
enum class ErrorSource {
  space,           ///< the mesh and the degree
  steps,           ///< of time or of load
  data,            ///< formulas that the quadrature does not resolve
  facets,          ///< cells that only approximate a curved wall
  earlier_stages,  ///< the fields that a stage takes from them
  solver           ///< its tolerance
};

inline constexpr std::array all_error_sources{ErrorSource::space,  ErrorSource::steps,          ErrorSource::data,
                                              ErrorSource::facets, ErrorSource::earlier_stages, ErrorSource::solver};

/// As the summary spells it.
const char* name_of(ErrorSource source);

/// A number for each of this rank's cells: [block][cell].
using CellNumbers = std::vector<std::vector<double>>;

/// Why a report's exact value is unbounded.
struct Singularity {
  std::vector<double> at{};  ///< in the mesh's space dimension
  std::string cause{};       ///< a clause, such as "it grows without bound, at a sharp inner corner"
  std::string remedy{};      ///< whole sentences
};

/// The estimated absolute error of a report or an eigenvalue. All but `cells` is the same on every rank.
struct ErrorEstimate {
  /// [source][entry of the report]; empty for a source that plays no part. An error that has no bound is infinite.
  std::array<std::vector<double>, all_error_sources.size()> parts{};
  /// The size of like quantities in the body, such as the root mean square of the whole field. A value that is 0 to
  /// within its error is judged against this.
  double scale = 0;
  std::optional<Singularity> singularity{};
  /// Each cell's share in the error that refinement can remove, in the report's units. May be null, on every rank.
  std::shared_ptr<CellNumbers> cells = nullptr;
  bool is_from_finer_solve = false;  ///< the part of the space has been found by solving again

  std::vector<double>& operator[](ErrorSource source) { return parts[static_cast<std::size_t>(source)]; }
  const std::vector<double>& operator[](ErrorSource source) const { return parts[static_cast<std::size_t>(source)]; }

  /// Whether there is an estimate at all.
  bool exists() const { return !(*this)[ErrorSource::space].empty(); }
  /// The sum over the sources, for each entry.
  std::vector<double> total() const;
  ErrorSource largest_source() const;
};

}  // namespace lobatto
