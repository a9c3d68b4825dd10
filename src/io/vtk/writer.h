#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/vtk/points.h"

namespace lobatto::vtk {

struct PointField {
  std::string name;
  int components = 1;
  /// If not, it is averaged where cells of one region meet, and keeps its jump between regions.
  bool continuous = true;
  Sampler sampler;
};

/// Writes NAME.pvtu, and the files of shared_file.h, as Lagrange cells of the space's degree or of the
/// geometry's order, whichever is higher. `materials` and `regions` are [block][cell], from 0. On rank 0, returns the
/// names of the files. Collective, and throws on every rank.
std::vector<std::string> write_fields(const std::filesystem::path& folder, const std::string& name, const Space& space,
                                      std::span<const std::vector<int>> materials,
                                      std::span<const std::vector<int>> regions, std::span<const PointField> fields);

}  // namespace lobatto::vtk
