#pragma once

#include <span>
#include <string>

namespace lobatto::vtk {

struct Frame {
  double time = 0;
  std::string file;  ///< one of our own names, beside the series
};

/// The .pvd file that ParaView plays.
std::string series_text(std::span<const Frame> frames);

}  // namespace lobatto::vtk
