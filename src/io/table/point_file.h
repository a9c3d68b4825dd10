#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "base/error.h"
#include "base/point.h"

namespace lobatto {

/// This rank's share of a list of points. The shares follow each other in rank order, and any may be empty.
struct PointTable {
  Place place;  ///< the file; or, for points that a case gives, their entry
  std::vector<Point> positions;
  std::vector<int> lines;  ///< [point]: where the file has it; empty without a file
  /// [point], for each column that was asked for and is there, under the name as it was asked for.
  std::map<std::string, std::vector<double>> columns;
  bool has_labels = false;
  std::vector<std::string> labels;  ///< [point]

  Place place_of(std::size_t point) const { return lines.empty() ? place : Place{place.file, lines[point]}; }
};

struct PointColumns {
  int dimension = 3;  ///< so many of x, y and z are needed; the rest are 0 if absent
  double scale = 1;   ///< multiplies them
  std::vector<std::string> needed{};
  std::vector<std::string> optional{};
  bool labels = false;  ///< whether to keep the text of a column `name` or `label`
};

/// Reads a table as spreadsheets save it (docs/point-files.md). It has at least one row, and all its numbers are
/// finite. No rank holds more than its share of a large file. `named_at` is where the case names it. Collective.
PointTable read_point_file(const Communicator& communicator, const std::filesystem::path& file, const Place& named_at,
                           const PointColumns& wanted);

}  // namespace lobatto
