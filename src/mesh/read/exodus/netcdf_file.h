#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace lobatto::foreign {

/// Reads the variables of a netCDF file, whose bytes must outlive it. Every failure is an input error.
class NetcdfFile {
 public:
  static bool is_one(std::string_view bytes);

  NetcdfFile(std::string name, std::string_view bytes);
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile();

  /// 0 if there is none. A length that the file has no room for is refused.
  std::int64_t dimension(const std::string& name) const;
  /// For a length that need not be that of anything in this file.
  std::optional<std::int64_t> claimed_dimension(const std::string& name) const;
  bool has(const std::string& variable) const;

  /// A part of a variable, from `start` on and `count` long in each of its dimensions.
  using Extent = std::vector<std::int64_t>;
  std::vector<std::int64_t> integers(const std::string& variable, const Extent& start, const Extent& count) const;
  std::vector<double> reals(const std::string& variable, const Extent& start, const Extent& count) const;

  /// One row of a table of letters; empty if there is no such table.
  std::string text_row(const std::string& variable, std::int64_t row) const;
  std::string attribute(const std::string& variable, const char* name) const;

  Error damaged(std::string_view cause) const;

 private:
  void open(std::string_view bytes);
  /// The bits of the last value of each variable, which show that the file is whole; 0 for one that grows with time.
  std::vector<std::uint64_t> last_values() const;
  std::vector<int> dimensions_of(int variable) const;
  std::size_t length_of(int dimension) const;
  void check(int status, std::string_view what) const;
  int id_of(const std::string& variable) const;
  Extent shape_of(const std::string& variable) const;
  template <class T, class Get>
  std::vector<T> read(const std::string& variable, const Extent& start, const Extent& count, Get get) const;

  std::string name_;
  std::string padded_;  ///< a copy of the file with bytes after it, if the library needs one
  double most_values_;
  int id_ = -1;
};

}  // namespace lobatto::foreign
