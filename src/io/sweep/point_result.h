#pragma once

#include <string>
#include <utility>
#include <vector>

namespace lobatto {

enum class PointStatus {
  pending,
  converged,
  diverged,
  inaccurate,
  failed,  ///< with an error, such as a coefficient out of its range, or too little memory
  interrupted
};

const char* name_of(PointStatus status);

/// What a sweep keeps of one of its points.
struct PointResult {
  PointStatus status = PointStatus::pending;
  std::string summary{};                                     ///< its summary.json, if it has one
  std::string error{};                                       ///< why it has no answer
  std::vector<std::pair<std::string, std::string>> cells{};  ///< the names and numbers of its columns in sweep.csv

  /// Whether solving it again would give the same.
  bool is_settled() const {
    return status == PointStatus::converged || status == PointStatus::diverged || status == PointStatus::inaccurate;
  }
};

/// The name of its folder, for a point that counts from 0.
std::string folder_of_point(std::size_t point);

}  // namespace lobatto
