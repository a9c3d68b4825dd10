#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/fields/field.h"

namespace lobatto {

/// The files NAME.csv of `output.samples`: fields at the points of a line or of a point file.
class Samples {
 public:
  /// Reads and locates the points. Collective; so are its errors.
  Samples(const std::vector<SamplesEntry>& entries, const Mesh& mesh, std::vector<Field> fields);
  ~Samples();

  /// Adds a solution's rows, which start with the step and the time in a series. `sizes` is what each file has so far;
  /// it starts empty. Collective; so are its errors.
  void write(const std::filesystem::path& folder, const NodalValues& solution, std::optional<int> step,
             std::vector<std::int64_t>& sizes) const;

 private:
  struct Set;

  std::string header(const Set& set, bool is_series) const;
  std::vector<double> evaluate(const Set& set, const NodalValues& solution) const;
  void append_rows(const std::filesystem::path& file, const Set& set, const std::string& lead,
                   std::span<const double> values) const;

  const Mesh* mesh_;
  std::vector<Field> fields_;
  int width_ = 0;  ///< the columns that the fields take
  std::vector<Set> sets_;
};

}  // namespace lobatto
