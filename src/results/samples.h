#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/rank_order.h"
#include "model/fields/field.h"

namespace lobatto {

/// The files NAME.csv of `output.samples`: fields at the points of a line or of a point file.
class Samples {
 public:
  /// Reads and locates the points. Collective, and throws on every rank.
  Samples(const std::vector<SamplesEntry>& entries, const Mesh& mesh, std::vector<Field> fields,
          std::string time_name = "time");
  ~Samples();

  /// Appends a solution's rows. In a series, each row starts with the step and the time. `sizes` has the bytes of each
  /// file so far, and is empty at first. Collective, and throws on every rank.
  void write(const std::filesystem::path& folder, const NodalValues& solution, std::optional<int> step,
             std::vector<std::int64_t>& sizes) const;

 private:
  struct Set;

  std::string header(const Set& set, bool is_series) const;
  std::vector<double> evaluate(const Set& set, const NodalValues& solution) const;
  void append_rows(const Set& set, const std::string& lead, std::span<const double> values,
                   const AppendBytes& append) const;

  const Mesh* mesh_;
  std::vector<Field> fields_;
  std::string time_name_;
  int width_ = 0;  ///< the columns that the fields take
  std::vector<Set> sets_;
};

}  // namespace lobatto
